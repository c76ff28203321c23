import type { AuditReport, Finding } from '../../contract/audits.ts';
import type { Exchange } from '../../contract/common.ts';
import { formatCount } from '../text.ts';
import { requestLine } from './evidence.ts';
import { ownersLine } from './owners.ts';
import type { Results } from './results.ts';
import { harmless } from './sanitise.ts';
import {
  alsoFails,
  bySeverity,
  circumstances,
  coverageLine,
  fixedLine,
  fixFirst,
  gradeWords,
  headline,
  heaviest,
  IMPACT_NAMES,
  leftBehind,
  STATUS_NAMES,
  STEP_NAMES,
  splitNotChecked,
  tally,
  whereSeen,
} from './summary.ts';

const STATUS_MARKS = { pass: '✓', fail: '✗', skip: '–' } as const;

function oneLine(untrusted: string): string {
  return harmless(untrusted).replace(/\s+/g, ' ').trim();
}

/** Nothing in a code span is markup. Angle brackets are kept out even so, for renderers that pass HTML through. */
function code(untrusted: string): string {
  const plain = oneLine(untrusted);
  return /[`<|]/.test(plain) ? escaped(plain) : plain && `\`${plain}\``;
}

/** This is pasted into pull requests, so a store must not be able to add a link, an image, a mention or a table cell. */
function escaped(plain: string): string {
  return plain.replace(/[\\`*_[\]<>|~&$#!@]|:(?=\/\/)|(?<=www)\./gi, (sign) => {
    if (sign === '<') return '&lt;';
    return '@#:.'.includes(sign) ? `${sign}&#8203;` : `\\${sign}`;
  });
}

/** A sentence, with what it has between backticks kept as code. */
function text(untrusted: string): string {
  const parts = oneLine(untrusted).split(/`([^`]+)`/);
  return parts.map((part, index) => (index % 2 === 1 ? code(part) : escaped(part))).join('');
}

function table(head: string[], rows: string[][]): string {
  return [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

function folded(summary: string, items: string[]): string[] {
  const list = items.map((item) => `- ${item}`).join('\n');
  return items.length === 0
    ? []
    : [`<details><summary>${summary} (${items.length})</summary>\n\n${list}\n\n</details>`];
}

function findingBlock(finding: Finding, exchanges: readonly Exchange[]): string {
  const exchange = exchanges.find(({ id }) => id === finding.exchange_id);
  const place = finding.path !== '$' && code(finding.path);
  const where = [place, whereSeen(finding)].filter(Boolean).join(', ');
  const facts = [
    `**Rule:** ${code(finding.rule)} (${IMPACT_NAMES[finding.impact]}). Expected: ${text(finding.title)}.`,
    finding.owner && `**Whose:** ${text(finding.owner.note)}`,
    `**Fix:** ${text(finding.fix)} ([spec](${finding.spec}))`,
    finding.consequences.length > 0 && `**Also breaks:** ${text(alsoFails(finding))}`,
    where && `**${place ? 'At' : 'Seen'}:** ${where}`,
    exchange && `**In:** ${code(requestLine(exchange))}`,
    `**Reproduce:** ${code(finding.reproduce)}`,
  ];
  return `### ${text(finding.message)}\n\n${facts.flatMap((fact) => (fact ? `- ${fact}` : [])).join('\n')}`;
}

export function markdownReport(report: AuditReport, exchanges: readonly Exchange[]): string {
  const { journey, cost, disabled_rules } = report;
  const steps = journey.map(({ transport, step, status, detail }) => [
    transport.toUpperCase(),
    STEP_NAMES[step],
    `${STATUS_MARKS[status]} ${STATUS_NAMES[status]}`,
    text(detail),
  ]);
  const weights = cost.tools.map((tool) => [
    code(tool.name),
    `${tool.calls}`,
    formatCount(tool.tokens),
    code(heaviest(tool)),
  ]);
  const first = fixFirst(report);
  const [unchecked, inapplicable] = splitNotChecked(report);
  const reasons = (rules: AuditReport['not_checked']): string[] =>
    rules.map(({ rule, reason }) => `${code(rule)} ${text(reason)}`);
  const blocks = [
    `# Audit of ${code(report.domain)}: ${gradeWords(report)}`,
    `**${headline(report)}.** ${tally(report)}. ${text(circumstances(report))}.`,
    first && `**Fix first:** ${text(first)}`,
    report.note && `> ${text(report.note)}`,
    text(ownersLine(report.commerce_platform, report.findings)),
    steps.length > 0 && ['## Journey', table(['Transport', 'Step', 'Result', 'What happened'], steps)],
    ...bySeverity(report.findings).map(([heading, findings]) => [
      `## ${heading}`,
      ...findings.map((finding) => findingBlock(finding, exchanges)),
    ]),
    weights.length > 0 && [
      `## Token cost: about ${formatCount(cost.tokens)}`,
      table(['Reply', 'Calls', 'Tokens', 'Heaviest fields'], weights),
      cost.method,
    ],
    report.fixed.length > 0 && `**Fixed since the baseline:** ${text(fixedLine(report))}`,
    text(coverageLine(report)),
    report.left_behind.length > 0 && `**Left in the store:** ${text(leftBehind(report))}`,
    disabled_rules.length > 0 && `**Switched off:** ${disabled_rules.map(code).join(', ')}`,
    folded(
      'Passed',
      report.passed.map(({ rule, title }) => `${code(rule)} ${text(title)}`),
    ),
    folded('Not checked', reasons(unchecked)),
    folded('Not applicable', reasons(inapplicable)),
  ];
  return `${blocks.flat().filter(Boolean).join('\n\n')}\n`;
}

export function markdownResults({ title, summary, results }: Results): string {
  const rows = results.map(({ name, status, message, details, place }) => [
    status === 'pass' || status === 'fail' ? `${STATUS_MARKS[status]} ${STATUS_NAMES[status]}` : status,
    `${text(name)}${place ? ` ${code(`${place.file}:${place.line}`)}` : ''}`,
    text([message, ...details].join(' ')),
  ]);
  return `# ${text(title)}\n\n${text(summary)}\n\n${table(['Result', 'Name', 'What happened'], rows)}\n`;
}
