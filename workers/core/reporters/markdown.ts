import type { AuditReport, Finding } from '../../contract/audits.ts';
import type { Exchange } from '../../contract/common.ts';
import { formatCount } from '../text.ts';
import { requestLine } from './evidence.ts';
import { harmless } from './sanitise.ts';
import {
  bySeverity,
  circumstances,
  gradeWords,
  headline,
  heaviest,
  leftBehind,
  STATUS_NAMES,
  STEP_NAMES,
  tally,
  titleOf,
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
    `**Found:** ${text(finding.message)}`,
    where && `**${place ? 'At' : 'Seen'}:** ${where}`,
    exchange && `**In:** ${code(requestLine(exchange))}`,
    `**Fix:** ${text(finding.fix)} ([spec](${finding.spec}))`,
  ];
  return `### ${text(titleOf(finding))} (${code(finding.rule)})\n\n${facts.flatMap((fact) => (fact ? `- ${fact}` : [])).join('\n')}`;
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
  const blocks = [
    `# Audit of ${code(report.domain)}: ${gradeWords(report)}`,
    `**${headline(report)}.** ${tally(report)}. ${text(circumstances(report))}.`,
    report.note && `> ${text(report.note)}`,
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
    report.left_behind.length > 0 && `**Left in the store:** ${text(leftBehind(report))}`,
    disabled_rules.length > 0 && `**Switched off:** ${disabled_rules.map(code).join(', ')}`,
    folded(
      'Passed',
      report.passed.map(({ rule, title }) => `${code(rule)} ${text(title)}`),
    ),
    folded(
      'Not checked',
      report.not_checked.map(({ rule, reason }) => `${code(rule)} ${text(reason)}`),
    ),
  ];
  return `${blocks.flat().filter(Boolean).join('\n\n')}\n`;
}
