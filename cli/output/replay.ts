import type { Change } from '../../workers/core/audit/replay/compare.ts';
import type { ReplayReport, ReplayStep } from '../../workers/core/audit/replay/replay.ts';
import { toJson } from '../../workers/core/json-text.ts';
import { leftBehind } from '../../workers/core/reporters/summary.ts';
import { clip, plural } from '../../workers/core/text.ts';
import { dotted, fixLines, hanging } from './layout.ts';
import { failureLines } from './shared.ts';
import { marks, printable, style } from './style.ts';

const CHANGES_SHOWN = 8;
const MARKS = { same: marks.pass, changed: marks.fail, skipped: marks.skip };

function changeLine({ path, before, after }: Change): string {
  const shown = (value: unknown): string => printable(clip(toJson(value), 80));
  const [was, is] = [
    before !== undefined && style.red(shown(before)),
    after !== undefined && style.green(shown(after)),
  ];
  const what = was && is ? `${was} → ${is}` : was ? `removed ${was}` : `added ${is}`;
  return `      ${printable(clip(path))}: ${what}`;
}

function stepLines(
  { step, tool, transport, status, reason, failure, changes }: ReplayStep,
  verbose: boolean,
): string[] {
  const shown = verbose ? changes : changes.slice(0, CHANGES_SHOWN);
  const aside = reason ?? transport?.toUpperCase() ?? '';
  return [
    `  ${MARKS[status]} ${style.dim(`${step}.`)} ${printable(tool)}  ${style.dim(aside)}`,
    ...shown.map(changeLine),
    ...(shown.length < changes.length
      ? [style.dim(`      and ${changes.length - shown.length} more; --verbose shows all`)]
      : []),
    ...(failure ? [...hanging('      ', failure.message), ...fixLines(failure.fix, 6)] : []),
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
  const count = (wanted: string): number => steps.filter(({ status }) => status === wanted).length;
  const worthShowing = steps.filter(({ status }) => verbose || status === 'changed');
  const totals = `${plural(steps.length, 'step')}: ${count('same')} the same, ${count('changed')} changed, ${count('skipped')} skipped`;
  return [
    dotted(style.bold(printable(domain)), 'replay'),
    ...worthShowing.flatMap((step) => stepLines(step, verbose)),
    ...(verbose ? [] : skippedLines(steps)),
    ...failureLines(failure),
    ...(steps.length > 0 ? ['', totals] : []),
    ...(interrupted ? ['The replay was interrupted.'] : []),
    ...(report.left_behind.length > 0 ? hanging('Left in the store: ', leftBehind(report)) : []),
  ];
}
