import { readdirSync } from 'node:fs';
import type { CatalogEntry } from '../../workers/core/failures/define.ts';

type Entries = Readonly<Record<string, CatalogEntry>>;

/** Each section of the catalog, by the name it is exported under: its heading, and how to look into it. */
const SECTIONS: Record<string, [heading: string, steps: string]> = {
  networkFailure: [
    'Layer `network`',
    'Nothing usable came back. Run `curl -v` on the same address from the same machine. For a store that is still being built, see [local stores](local-stores.md).',
  ],
  profileFailure: [
    'Layer `manifest`',
    'The store answered, but not with a profile that can be used. Open `/.well-known/ucp` in a private window, then save it and run `cartwright discover ./ucp.json` as you fix it.',
  ],
  mcpFailure: [
    'Layer `mcp`',
    'Run `cartwright tools` to see whether the handshake and the list work. Repeat the call with `--transport rest`: if that works, the fault is in the MCP layer and not in the shop behind it.',
  ],
  restFailure: [
    'Layer `rest`',
    "Compare the exchange's URL with your routes, and find the request in your logs by its `Request-Id`.",
  ],
  platformFailure: [
    'Layer `platform`',
    "The store fetches the profile that each request names. The negotiation in `cartwright discover` shows which address that is: fetch it from the store's own machine.",
  ],
  authFailure: [
    'Layer `auth`',
    'Signing in to the store, or signing a request, failed. The `oauth` exchanges show at which step.',
  ],
  ecpFailure: [
    'Layer `ecp`',
    "The embedded checkout did not work in a frame. Read the headers of the checkout's `continue_url`, then the messages that the frame sent.",
  ],
  webmcpFailure: [
    'Layer `webmcp`',
    "The page's tools could not be read. Open the page in Chrome with WebMCP on, and run `await document.modelContext.getTools()` in the console.",
  ],
  toolProblem: ['Tool problems', "Labels in a call's `problems`. A call that succeeded can have them too."],
  runEnding: ['How an agent run ends', "A run's `error_type`. Start from the last events of its timeline."],
  runDiagnosis: ['Why a run went wrong', "The run's `diagnosis.code`. Its `evidence` has the calls."],
  runStop: ['When Cartwright stops a run', "The run's `error.code`. Its `error_type` is null."],
  skippedCall: ['Calls that a run did not send', 'The model is told why, and the run goes on.'],
  wireNote: ['Advice on replies', "Notes in a reply's `advice` stop nothing here, but may stop another client."],
  profileNote: ['Advice on the profile', ''],
  endpointAdvice: ['Advice on endpoints', ''],
  authNote: ['Advice on credentials', ''],
  pageAdvice: ['Advice on pages', ''],
};

async function loadCatalog(): Promise<Map<string, Entries>> {
  const folder = new URL('../../workers/core/failures/', import.meta.url);
  const catalog = new Map<string, Entries>();
  for (const file of readdirSync(folder).sort()) {
    const exported: Record<string, unknown> = await import(new URL(file, folder).href);
    for (const [name, section] of Object.entries(exported)) {
      if (typeof section === 'function' && 'entries' in section) catalog.set(name, section.entries as Entries);
    }
  }
  return catalog;
}

function cell(text: string): string {
  return text.replaceAll('|', '\\|').replace(/`[^`]*`|</g, (match) => (match === '<' ? '&lt;' : match));
}

function section(name: string, entries: Entries): string {
  const [heading, steps] = SECTIONS[name] ?? [`\`${name}\``, ''];
  const rows = Object.entries(entries).flatMap(([code, entry]) =>
    [entry, ...Object.values(entry.cases ?? {})].map(
      ({ message, fix }) => `| \`${code}\` | ${cell(message)} | ${cell(fix)} |`,
    ),
  );
  const table = ['| Code | What happened | Fix |', '|---|---|---|', ...rows].join('\n');
  return [`## ${heading}`, steps, table].filter(Boolean).join('\n\n');
}

export default async function troubleshooting(): Promise<string> {
  const catalog = await loadCatalog();
  const names = [...new Set([...Object.keys(SECTIONS), ...catalog.keys()])];
  const sections = names.flatMap((name) => {
    const entries = catalog.get(name);
    return entries ? section(name, entries) : [];
  });
  return `# Troubleshooting

Every failure has a \`layer\`, a \`code\`, a message and a fix. A code with several rows has several causes, each with
its own message.

## Where to start

1. \`cartwright discover STORE\`. Nothing else works until the profile can be read and a version agreed.
2. \`cartwright tools STORE\`. This tries the endpoint, the handshake and the tool list.
3. \`cartwright call STORE TOOL --args '{…}'\`. Add \`--json\` to see every request and response in \`exchanges\`.
4. \`cartwright audit STORE\`. This makes a whole purchase and checks each reply.

To see a failure before it happens to you, \`cartwright store flower-shop --fault NAME\` serves a
[test store](test-stores.md) that has it.

${sections.join('\n\n')}
`;
}
