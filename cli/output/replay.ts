import { type Cause, describeChange } from '../../workers/core/audit/replay/causes.ts';
import type { Change } from '../../workers/core/audit/replay/compare.ts';
import type { ReplayReport, ReplayStep } from '../../workers/core/audit/replay/replay.ts';
import { tallyOfReplay } from '../../workers/core/reporters/results.ts';
import { leftBehind } from '../../workers/core/reporters/summary.ts';
import { clip } from '../../workers/core/text.ts';
import { dotted, fixLines, hanging } from './layout.ts';
import { failureLines } from './shared.ts';
import { marks, printable, style } from './style.ts';

const CHANGES_SHOWN = 8;
const MARKS = { same: marks.pass, changed: marks.fail, skipped: marks.skip };

function changeLine(place: string, change: Change): string {
  return `      ${printable(`${clip(place)}: ${describeChange(change)}`)}`;
}

function causeLines({ summary, changes }: Cause): string[] {
  const shown = changes.length > 1 ? changes.slice(0, CHANGES_SHOWN) : [];
  const more = changes.length - CHANGES_SHOWN;
  return [
    ...hanging(`  ${marks.fail} `, summary),
    ...shown.map((change) => changeLine(change.member.includes('[*]') ? change.path : change.member, change)),
    ...(more > 0 ? [style.dim(`      and ${more} more; --verbose shows every step`)] : []),
  ];
}

function stepLines({ step, tool, transport, status, reason, changes }: ReplayStep): string[] {
  const aside = reason ?? transport?.toUpperCase() ?? '';
  return [
    `  ${MARKS[status]} ${style.dim(`${step}.`)} ${printable(tool)}  ${style.dim(aside)}`,
    ...changes.map((change) => changeLine(change.path, change)),
  ];
}

function skippedLines(steps: readonly ReplayStep[]): string[] {
  const reasons = new Set(steps.flatMap(({ reason }) => reason ?? []));
  return [...reasons].flatMap((reason) => {
    const alike = steps.filter((step) => step.reason === reason);
    const tools = [...new Set(alike.map(({ tool }) => tool))].join(', ');
    return hanging(
      `  ${marks.skip} `,
      `Skipped ${alike.map(({ step }) => step).join(', ')} (${tools}). ${reason}`,
      style.dim,
    );
  });
}

export function replayLines(report: ReplayReport, verbose = false): string[] {
  const { domain, steps, failure, interrupted } = report;
  const failures = new Map(steps.flatMap((step) => (step.failure ? [[step.failure.code, step.failure]] : [])));
  return [
    dotted(style.bold(printable(domain)), 'replay'),
    ...(verbose ? steps.flatMap(stepLines) : report.causes.flatMap(causeLines)),
    ...[...failures.values()].flatMap(({ message, fix }) => [...hanging('      ', message), ...fixLines(fix, 6)]),
    ...(verbose ? [] : skippedLines(steps)),
    ...failureLines(failure),
    ...(steps.length > 0 ? ['', tallyOfReplay(report)] : []),
    ...(interrupted ? ['The replay was interrupted.'] : []),
    ...(report.left_behind.length > 0 ? hanging('Left in the store: ', leftBehind(report)) : []),
  ];
}
