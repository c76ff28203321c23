import { readdirSync } from 'node:fs';
import { COSTS } from '../../workers/core/audit/grade-audit.ts';
import { RULES } from '../../workers/core/audit/rules.ts';
import { REPLY_RULES } from '../../workers/core/rules/all.ts';
import { AUDITED_PROFILE_RULES } from '../../workers/core/rules/profile/in-audit.ts';
import { defaultImpact, type RuleInfo } from '../../workers/core/rules/rule.ts';
import { TOKEN_METHOD } from '../../workers/core/tokens.ts';
import { specUrl } from '../../workers/core/ucp/spec-pages.ts';
import type { PageRequirements } from './requirements/requirement.ts';

function section([heading, rules]: [string, readonly RuleInfo[]]): string {
  const rows = rules.map(({ id, title, severity, impact, practical, since, page = 'overview', fix }) => {
    const link = specUrl(since === '2026-09-24' ? since : '2026-08-25', page);
    return `| [\`${id}\`](${link}) | ${title} | ${severity}${practical ? ' †' : ''} | ${impact ?? defaultImpact(severity)} | ${since ?? 'all'} | ${fix} |`;
  });
  return [
    `### ${heading}`,
    '',
    '| Rule | Passes when | Severity | Impact | From | Fix |',
    '|---|---|---|---|---|---|',
    ...rows,
  ].join('\n');
}

const UNTESTED = [
  'buyer consent',
  'permalinks',
  'ask',
  'location search and lookup',
  'loyalty',
  'split payments',
  'payment authentication',
  'cancellation policies',
];

const share = (hundredths: number): string => (hundredths / 100).toFixed(2);

async function readPages(): Promise<PageRequirements[]> {
  const files = readdirSync(new URL('requirements', import.meta.url)).filter((file) => file !== 'requirement.ts');
  const modules = await Promise.all(files.sort().map((file) => import(`./requirements/${file}`)));
  const pages = modules.flatMap((each) => Object.values<PageRequirements | PageRequirements[]>(each).flat());
  const named = pages.flatMap(({ requirements }) =>
    requirements.flatMap(([, coverage]) => (Array.isArray(coverage) ? coverage : [])),
  );
  const unknown = named.filter((id) => !RULES.some((rule) => rule.id === id));
  if (unknown.length > 0) throw new Error(`A requirement names rules that do not exist: ${unknown.join(', ')}.`);
  return pages;
}

function tallyRow({ title, page, requirements }: PageRequirements): string {
  const checked = requirements.filter(([, coverage]) => Array.isArray(coverage)).length;
  const [unchecked = 0, hidden] = ['unchecked', 'hidden'].map(
    (kind) => requirements.filter(([, coverage]) => kind in coverage).length,
  );
  const percent = Math.floor((100 * checked) / (checked + unchecked));
  return `| [${title}](${specUrl('2026-08-25', page)}) | ${checked} | ${unchecked} | ${hidden} | ${percent}% |`;
}

function requirementsTable({ title, requirements }: PageRequirements): string {
  const rows = requirements.map(([requirement, coverage]) => {
    if (Array.isArray(coverage)) return `| ${requirement} | ${coverage.map((id) => `\`${id}\``).join(', ')} |`;
    return `| ${requirement} | ${'hidden' in coverage ? `Cannot be seen. ${coverage.hidden}` : `Not checked. ${coverage.unchecked}`} |`;
  });
  return [`### Requirements: ${title}`, '', '| Requirement | Checked by |', '|---|---|', ...rows].join('\n');
}

export default async function rules(): Promise<string> {
  const pages = await readPages();
  return `# Audit rules

The audit judges a store by ${RULES.length} rules. Each ends as a finding, a pass, or "not checked" with the reason: what could
not be tried is never a pass. To switch one off, give its id in \`disabled_rules\`.

## What the audit sends

1. **The journey**, over each transport that the store declares, with no fallback: search, product, cart, checkout,
   address and shipping choice, or a booking. It ends at \`ready_for_complete\` or at a handoff to \`continue_url\`,
   or when the messages say that only the payment is missing.
2. **Probes**, built from what the journey found, which drive the store into the states where it can break.
   [The audit's page](audit.md#how-deep-it-goes) lists them. Those that name a flawed platform profile need a store that can
   fetch Cartwright's profile from Cartwright itself.
3. **Cancels** for whatever is still open.

[Limits](limits.md#audits) says how many requests it sends, and how long it waits.

[The audit's page](audit.md#what-it-leaves-in-a-store) says what that leaves in a store.

## The grade

The letter says what harm the errors do. Warnings never change it, and an [inconclusive](audit.md#the-verdict) audit has none.

| Grade | Means |
|---|---|
| A | No error |
| B | An agent can buy, at the right price; other requirements are broken |
| C | An agent can buy on some of the declared paths only, such as one transport or one shipping option |
| D | An agent can buy, but money or personal data is at risk |
| F | An agent cannot buy |

The score places a store within its letter: A is 0.9 or more, B 0.8, C 0.7 and D 0.6. From the top of that band, each
error after the first takes off ${share(COSTS.error)} and each warning ${share(COSTS.warning)}.

A MUST in the specification is an error, and a SHOULD a warning. A rule marked † is not spelled out there, and has the
severity of its effect on an agent. That, the impact of each rule and the weights are our judgment.

## Token cost

The cost is that of the tool list and of each reply on the journey, over one transport. ${TOKEN_METHOD}

## What it does not check

It has no rule for these capabilities: ${UNTESTED.join(', ')}. Of AP2 it checks only that a mandate is demanded. It takes
no OAuth step that needs a person. It does not try whether another platform, signing with its own key, can read an order:
its test profiles share one origin, which a store may rightly take for one platform.
It does not wait for anything to expire. Only the command can see
the TLS version. The search for prompt injection looks for common English phrasings and hidden Unicode text, and a
determined author can evade it. [The specification's requirements](#the-specifications-requirements) has the rest.

## What it misses

[What has been tested](tested.md) lists the stores that it has been run against.

To measure what it misses, a model that had seen none of the rules wrote thirty store bugs from the specification, as changes
to the flower shop. With \`--sandbox\` and valid codes, the audit found 27 of the 30 on its first run, five of them only as
warnings, which do not fail it. A model also judged what counted as found. Thirty is a small sample, and some of the bugs are
of kinds that the rules had been tested on.

## The rules

Each id links to the page of the specification. To see a rule fire, audit \`rule-ID.flower-shop.local\` (for the lodging
rules and \`payment-terms\`, \`rule-ID.hotel.local\`). For \`embedded-handshake\`, audit \`no-handshake.flower-shop.local\` in the
playground. Only \`profile-served-at-root\` and \`tls-version\` have no such store.

${Object.entries(REPLY_RULES).map(section).join('\n\n')}

${section(['The profile', AUDITED_PROFILE_RULES])}

All but the first are the checks of the [Health Check](health-check.md). Some give a warning for a milder flaw.

## The specification's requirements

The MUSTs that each page puts on a business, in our words and by our reading. The share leaves out those that no outsider
could see broken. "Checked" means that a rule can find it broken, given the options that the rule needs.

| Page | Checked | Not checked | Cannot be seen | Share checked |
|---|---|---|---|---|
${pages.map(tallyRow).join('\n')}

${pages.map(requirementsTable).join('\n\n')}
`;
}
