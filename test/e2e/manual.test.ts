import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { root } from '../../scripts/paths.ts';
import { limits } from '../../workers/core/limits.ts';
import { SETTING_NAMES } from '../../workers/runtime/settings.ts';
import { blocksOf, commandsIn, missingLines, readPage, runLine, statusIn } from '../support/manual.ts';
import { sharedApp } from '../support/shared.ts';

const app = await sharedApp();
const pages = [
  'README.md',
  ...readdirSync(join(root, 'docs'))
    .filter((file) => file.endsWith('.md'))
    .map((file) => `docs/${file}`),
];
const firstBlock = (page: string, wanted: string) =>
  blocksOf(readPage(page)).find(({ language }) => language === wanted)?.code ?? '';

/** A command that matches none of these needs only a test store, and is run. */
const NEEDS_MORE = {
  "the reader's store":
    /localhost:(3000|8080)|\.example\b|your-shop|ucp\.json|--stores|^(npx )?cartwright (audit|test)$/,
  "the reader's agent or model": /my_agent\.py|node agent\.mjs|llama|--base-url|cartwright mcp$/,
  "a file of the reader's": /replay run\.json|^mkdir /,
  'a browser, or a person at one': /webmcp|CONNECTION_ID/,
  'a server, a registry or an account': /^npm (start|pack|test|run (deploy|bench))|^cartwright serve/,
};

const withId = (prefix: string) => expect.stringMatching(`^${prefix}_`);
const ROSES_FOUND = {
  ok: true,
  payload: { products: expect.arrayContaining([expect.objectContaining({ title: 'Red Roses' })]) },
};

/** For a command whose page shows no output: lines that it must print, or members of the API's reply. */
const EXPECTED: Record<string, string | object> = {
  'discover flower-shop.local': 'Grade A · … checks pass',
  'tools flower-shop.local': 'A search_catalog · reads · …\nA complete_checkout · …\nSchema quality A…',
  'tools flower-shop.local --tool search_catalog': 'A search_catalog · reads · …\nInput schema',
  'tools shopify-like.local --client-id test-agent --buyer-ip 203.0.113.7': '… complete_checkout · …',
  'call flower-shop.local search_catalog --args \'{"catalog":{"query":"rose"}}\'': '      "title": "Red Roses",',
  'call shopify-like.local ask_business --args \'{"ask": {"query": "Do you give refunds?"}}\'': '…refund…',
  'audit flower-shop.local --only totals-sum --format brief': 'Verdict: pass, grade A. …\nPassed: totals-sum',
  'audit flower-shop.local --only webhook-signature --only webhook-retry': 'Grade A · 0 errors, 0 warnings, 2 passed…',
  'audit shopify-like.local': 'This store runs on Shopify: … Yours to fix: none. …\nGrade B · 1 error, …',
  'test decline.yaml --store flower-shop.local': '  ✓ A declined card can be followed by a good one',
  'eval tasks.yaml --store flower-shop.local --draft --count 2': 'Wrote tasks.yaml. …',
  'eval tasks.yaml --store flower-shop.local --connection mcp --connection rest --trials 1':
    '  scripted over MCP … 100%, 2 of 2 …\n  scripted over REST … 100%, 2 of 2 …',
  "shop flower-shop.local 'Buy one small glass vase'": 'The checkout is complete: ord_…. The total is $25.43.',
  'test-agent --trap lost-reply -- cartwright shop --allow-purchase': '  ✓ control\n  ✓ lost-reply',
  'store flower-shop --port 3000': 'flower-shop is open at http://127.0.0.1:…',
  'store flower-shop --fault internal-error': 'flower-shop (internal-error) is open at http://127.0.0.1:…',
  'store --list': '  internal-error … Every MCP call crashes',
  'profile 2026-04-08': '    "version": "2026-04-08",',
  'profile --out public/profiles': 'public/profiles/2026-01-11.json\npublic/profiles/2026-08-25.json',
  'POST /inspect/discover': { ok: true, health: { grade: 'A' } },
  'POST /inspect/call': ROSES_FOUND,
  'POST /tokens': { name: 'ci', abilities: ['inspect'], token: expect.any(String) },
  'POST /runs': { id: withId('run') },
  'GET /runs/RUN_ID?wait=60': { status: 'finished', outcome: 'checkout_reached', blame: null },
  'POST /evaluations': { id: withId('evl') },
  'GET /evaluations/EVALUATION_ID?wait=120': { status: 'finished', verdict: 'pass' },
  'POST /connections': {
    connection: { status: 'pending' },
    authorization_url: expect.stringContaining('code_challenge='),
  },
  'POST /sessions': { id: withId('ses') },
  'GET /sessions/SESSION_ID/timeline': { events: [{ type: 'call', tool: 'search_catalog', ok: true }] },
  'GET /sessions/SESSION_ID/share': { url: null, fields: expect.any(Array) },
  'POST /sessions/SESSION_ID/share': { url: expect.stringContaining('http') },
};

const CARTWRIGHT = /^(?:npm run -s cli --|(?:npx )?cartwright) /;
const IS_SETUP = /^export |^\w+\(\) /;

/** The commands of a page that can be run, each with the lines before it that set up the shell. */
function examplesOn(page: string) {
  const blocks = blocksOf(readPage(page));
  let setup = '';
  return blocks.flatMap(({ language, code }, index) => {
    const output = blocks[index + 1]?.language === 'text' ? blocks[index + 1] : undefined;
    return (language === 'sh' ? commandsIn(code) : []).flatMap((line) => {
      const command = line.replace(/(^| +)# .*/, '');
      if (IS_SETUP.test(command)) setup += `${command}\n`;
      if (!command || IS_SETUP.test(command) || Object.values(NEEDS_MORE).some((need) => need.test(command))) return [];
      const route = /(?:^api |\/api\/v1)([^\s"]+)/.exec(command)?.[1];
      const name = route
        ? `${/ (-d|--json) /.test(command) ? 'POST' : 'GET'} ${route}`
        : command.replace(CARTWRIGHT, '');
      return { page, setup, command, name, shown: output?.code, status: statusIn(`${line} ${output?.lead}`) };
    });
  });
}

// The tutorial has a test of its own. A command that stands on several pages is run where it first does.
const examples = pages
  .filter((page) => page !== 'docs/tutorial.md')
  .flatMap(examplesOn)
  .filter(
    ({ name, command, shown }, index, all) =>
      shown || !CARTWRIGHT.test(command) || all.findIndex((other) => other.name === name) === index,
  );

const project = mkdtempSync(join(tmpdir(), 'cartwright-manual-'));
mkdirSync(join(project, 'node_modules'));
symlinkSync(root, join(project, 'node_modules', 'cartwright'));
symlinkSync(join(root, 'examples'), join(project, 'examples'));
writeFileSync(join(project, 'decline.yaml'), firstBlock('docs/scenarios.md', 'yaml'));
afterAll(() => rmSync(project, { recursive: true }));

/** What a page's RUN_ID and the like stand for: the id in its first reply. */
const ids = new Map<string, string>();

test.each(examples)('$page: $name', async ({ page, setup, command, name, shown, status }) => {
  const expected = shown ?? EXPECTED[name];
  expect(expected, `Show the output of "${name}" on its page, or add it to EXPECTED.`).toBeDefined();

  const isServer = /^store (?!--list)/.test(name);
  const script = (isServer ? `${command.replace(' --port 3000', '')} --port 0` : setup + command)
    .replaceAll('localhost:8787', app.url)
    .replace(/\b[A-Z]+_ID\b/, ids.get(page) ?? '');
  const cwd = command.startsWith('npm ') ? root : project;
  const ran = await runLine(script, cwd, { settings: { CARTWRIGHT_TOKEN: app.token }, isServer });

  expect(ran.status, ran.stdout + ran.stderr).toBe(isServer ? 'SIGINT' : status);
  if (typeof expected === 'string') return expect(missingLines(expected, ran.stdout), ran.stdout).toEqual([]);
  const reply = JSON.parse(ran.stdout);
  expect(reply, ran.stdout).toMatchObject(expected);
  if (!ids.has(page)) ids.set(page, reply.id);
});

test("the README's first report is checked, and each expectation has its command", () => {
  expect(examples[0]).toMatchObject({ page: 'README.md', shown: expect.stringContaining('Fix first'), status: 1 });
  expect(Object.keys(EXPECTED).filter((key) => !examples.some(({ name }) => name === key))).toEqual([]);
});

test.each([
  ['docs/install.md', 'console.log(verdict);', 'pass\n'],
  ['docs/evals.md', '', 'pass 1\n'],
])("the library's example in %s runs, in a project that depends on the package", async (page, ending, printed) => {
  writeFileSync(join(project, 'example.mjs'), firstBlock(page, 'js') + ending);
  expect(await runLine('"$NODE" example.mjs', project)).toMatchObject({ status: 0, stdout: printed, stderr: '' });
});

test('the time for which data is kept stands on one page', () => {
  const figure = new RegExp(`\\b${limits.retentionDays}\\s+days`);
  expect(pages.filter((page) => figure.test(readPage(page)))).toEqual(['docs/limits.md']);
});

test('every link leads to a file and a heading, and the README leads to every page', () => {
  const anchorsOf = (page: string) =>
    [...readPage(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const broken = pages.flatMap((page) =>
    [...readPage(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].flatMap(([link, file, anchor]) => {
      const target = file ? join(dirname(page), file) : page;
      return existsSync(join(root, target)) && (!anchor || anchorsOf(target).includes(anchor)) ? [] : `${page} ${link}`;
    }),
  );
  expect(broken).toEqual([]);
  expect(pages.slice(1).filter((page) => !readPage('README.md').includes(`(${page}`))).toEqual([]);
});

test("every setting that is the operator's to set is on the settings page", () => {
  const setByLauncher = /LOCAL_PROFILE_URL|STARTED_AT|BROWSER_MISSING/;
  expect(
    SETTING_NAMES.filter((name) => !setByLauncher.test(name) && !readPage('docs/settings.md').includes(`\`${name}\``)),
  ).toEqual([]);
});
