import type { AuditReport, Finding, JourneyStep } from '../../workers/contract/audits.ts';
import type { Exchange } from '../../workers/contract/common.ts';
import { exchangesOf, requestLine } from '../../workers/core/reporters/evidence.ts';
import { ownersLine } from '../../workers/core/reporters/owners.ts';
import {
  bySeverity,
  byTransport,
  circumstances,
  coverageLine,
  fixedLine,
  fixFirst,
  headline,
  heaviest,
  IMPACT_NAMES,
  leftBehind,
  STEP_NAMES,
  splitNotChecked,
  tally,
  whereSeen,
} from '../../workers/core/reporters/summary.ts';
import { formatCount } from '../../workers/core/text.ts';
import { dotted, fixLines, hanging, heading, table } from './layout.ts';
import { exchangeLines } from './shared.ts';
import { gradeBadge, marks, printable, severityMarks, style } from './style.ts';

function stepRow({ status, step, detail }: JourneyStep): string[] {
  return [`${marks[status]} ${STEP_NAMES[step]}`, detail];
}

function findingLines(finding: Finding, exchanges: readonly Exchange[], verbose: boolean): string[] {
  if (finding.known && !verbose) return hanging(`  ${marks.skip} `, `${finding.message} (${finding.rule})`, style.dim);
  const cited = exchangesOf(finding, exchanges);
  const exchange = cited.at(-1);
  const fact = (label: string, text: string): string[] => hanging(`    ${style.dim(label)} `, text, style.dim);
  const place = finding.path === '$' ? '' : finding.path;
  const where = [place, whereSeen(finding)].filter(Boolean).join(', ');
  return [
    ...hanging(`  ${severityMarks[finding.severity]} `, finding.message, style.bold),
    ...(finding.owner ? hanging('    ', finding.owner.note) : []),
    ...fixLines(finding.fix, 4),
    ...fact('Rule:', `${finding.rule} (${IMPACT_NAMES[finding.impact]}). Expected: ${finding.title}.`),
    ...(finding.consequences.length > 0 ? fact('Also breaks:', finding.consequences.join(', ')) : []),
    ...(where ? fact(place ? 'At:' : 'Seen:', where) : []),
    ...(exchange ? fact('In:', requestLine(exchange)) : []),
    ...fact('Spec:', finding.spec),
    // Not wrapped, so that it can be pasted.
    style.dim(`    Reproduce: ${printable(finding.reproduce)}`),
    ...(exchange && verbose ? exchangeLines({ ok: false, exchanges: cited }, true).slice(2) : []),
  ];
}

function costLines({ tokens, tools, method }: AuditReport['cost'], verbose: boolean): string[] {
  if (tools.length === 0) return [];
  const rows = tools.map((tool) => {
    const shown = verbose ? tool : { ...tool, heaviest_fields: tool.heaviest_fields.slice(0, 1) };
    return [printable(tool.name), formatCount(tool.tokens).padStart(7), heaviest(shown)];
  });
  return [
    ...heading('Token cost', `about ${formatCount(tokens)}`),
    ...table(rows, style.dim),
    ...hanging('  ', method, style.dim),
  ];
}

function ruleLines(title: string, mark: string, rows: [rule: string, text: string][]): string[] {
  return rows.length === 0 ? [] : [...heading(title), ...table(rows.map(([rule, text]) => [`${mark} ${rule}`, text]))];
}

export function auditLines(report: AuditReport, exchanges: readonly Exchange[], verbose = false): string[] {
  const { journey, findings, passed, disabled_rules } = report;
  const [first, coverage] = [fixFirst(report), coverageLine(report)];
  const owners = ownersLine(report.commerce_platform, findings);
  const [unchecked = [], inapplicable = []] = splitNotChecked(report).map((rules) =>
    rules.map(({ rule, reason }): [string, string] => [rule, reason]),
  );
  const grade = report.grade
    ? `Grade ${gradeBadge(report.grade)}`
    : style.yellow(style.bold(report.verdict === 'fail' ? 'Failed' : 'Inconclusive'));
  return [
    dotted(style.bold(printable(report.domain)), style.dim(printable(circumstances(report)))),
    `${grade}  ${style.bold(headline(report))}`,
    ...(first ? hanging('Fix first: ', first) : []),
    ...(report.note ? hanging('  ', report.note) : []),
    ...(owners ? hanging('', owners) : []),
    ...byTransport(journey).flatMap(([name, steps]) => [
      ...heading(`Journey over ${name}`),
      ...table(steps.map(stepRow), style.dim),
    ]),
    ...bySeverity(findings).flatMap(([title, found]) => [
      ...heading(title),
      ...found.flatMap((finding, index) => [
        ...(index > 0 && !finding.known ? [''] : []),
        ...findingLines(finding, exchanges, verbose),
      ]),
    ]),
    ...costLines(report.cost, verbose),
    ...(verbose
      ? ruleLines(
          'Passed',
          marks.pass,
          passed.map(({ rule, title }) => [rule, title]),
        )
      : []),
    ...(verbose
      ? [...ruleLines('Not checked', marks.skip, unchecked), ...ruleLines('Not applicable', marks.skip, inapplicable)]
      : []),
    '',
    ...(report.fixed.length > 0 ? hanging('Fixed since the baseline: ', fixedLine(report)) : []),
    ...(coverage ? hanging('Coverage: ', coverage) : []),
    ...(report.left_behind.length > 0 ? hanging('Left in the store: ', leftBehind(report)) : []),
    ...(disabled_rules.length > 0 ? hanging('Switched off: ', disabled_rules.join(', ')) : []),
    dotted(grade, tally(report), !verbose && style.dim('--verbose lists every rule')),
  ];
}
