import type { EvaluationReport, ModelResult, TrialResult } from '../../workers/contract/evals.ts';
import type { TimelineEvent } from '../../workers/contract/timeline.ts';
import { missesOfTask } from '../../workers/core/evals/results.ts';
import { transcriptRows } from '../../workers/core/evals/transcript.ts';
import {
  contenderName,
  describeFailures,
  describeInterval,
  describeMissing,
  percent,
  summaryOf,
} from '../../workers/core/evals/words.ts';
import { clip, formatCount } from '../../workers/core/text.ts';
import { hanging, heading, table, wrap } from './layout.ts';
import { marks, printable, style } from './style.ts';

const CHART_WIDTH = 21;
const SHOWN_LENGTH = 400;

/** From 0% to 100%: the interval as a line, and the pass rate as a dot on it. */
function chart({ pass_rate: rate, interval: [low = 0, high = 1] }: ModelResult): string {
  const at = (value: number): number => Math.round(value * (CHART_WIDTH - 1));
  const cell = (_: unknown, index: number): string => {
    if (rate === null || index < at(low) || index > at(high)) return '·';
    return index === at(rate) ? '●' : '━';
  };
  return Array.from({ length: CHART_WIDTH }, cell).join('');
}

function modelLines(model: ModelResult, widest: number): string[] {
  const { name, connection, passed, trials, pass_rate: rate, mean_tokens: tokens, mean_ms: ms } = model;
  const who = style.bold(printable(contenderName(name, connection)).padEnd(widest));
  const figures = `${percent(rate ?? 0)}, ${passed} of ${trials} (${describeInterval(model)})`;
  const facts = [
    ms !== null && `A trial: ${formatCount(tokens ?? 0)} tokens, ${(ms / 1000).toFixed(1)} s`,
    `Failures: ${describeFailures(model)}`,
    describeMissing(model),
  ];
  return [
    `  ${who}  ${chart(model)}  ${rate === null ? 'no trial counts' : figures}`,
    ...hanging('    ', `${facts.filter(Boolean).join('. ')}.`, style.dim),
  ];
}

function taskLines(report: EvaluationReport, file: string): string[] {
  return report.tasks.flatMap(({ task, line, models }, index) => {
    const sum = (field: 'passed' | 'trials'): number => models.reduce((total, model) => total + model[field], 0);
    const mark = sum('trials') === 0 ? marks.skip : sum('passed') === sum('trials') ? marks.pass : marks.fail;
    const misses = missesOfTask(report, index + 1);
    const where = misses.length > 0 ? `  ${style.dim(printable(`${file}:${line}`))}` : '';
    return [
      `  ${mark} ${sum('passed')} of ${sum('trials')}  ${style.bold(printable(clip(task, 100)))}${where}`,
      ...misses.flatMap((miss) => hanging('    ', miss)),
    ];
  });
}

export function evaluationLines(report: EvaluationReport, file: string): string[] {
  const widest = Math.max(...report.models.map(({ name, connection }) => contenderName(name, connection).length));
  return [
    style.bold(printable(`Evaluation at ${report.domain}`)),
    ...heading('Tasks'),
    ...taskLines(report, file),
    ...heading('Pass rates', style.dim('from 0% to 100%, with the 95% interval')),
    ...report.models.flatMap((model) => modelLines(model, widest)),
    '',
    ...wrap(summaryOf(report)),
  ];
}

export function transcriptLines(result: TrialResult, events: readonly TimelineEvent[]): string[] {
  return [...table(transcriptRows(result, events, SHOWN_LENGTH).map(([label, text]) => [style.dim(label), text])), ''];
}
