import type { EvaluationReport, ModelResult, PassRate } from '../../contract/evals.ts';
import { leftBehind } from '../reporters/summary.ts';
import { clip, formatCount, plural } from '../text.ts';

/** Never rounds up to 100% or down to 0%. */
export function percent(rate: number): string {
  return `${rate > 0 && rate < 1 ? Math.min(Math.max(Math.round(rate * 100), 1), 99) : rate * 100}%`;
}

/** A share or a percentage, as typed. Undefined if it is neither: "80" could be meant as either. */
export function readRate(typed: string): number | undefined {
  const [, figure, isPercent] = /^(\d*[.,]?\d+)\s?(%)?$/.exec(typed.trim()) ?? [];
  const rate = Number(`${figure?.replace(',', '.')}e${isPercent ? -2 : 0}`);
  return rate <= 1 ? rate : undefined;
}

export function contenderName(name: string, connection: PassRate['connection']): string {
  return connection === 'auto' ? name : `${name} over ${connection === 'webmcp' ? 'WebMCP' : connection.toUpperCase()}`;
}

export function describeInterval({ interval: [low = 0, high = 1] }: PassRate): string {
  return `${percent(low)} to ${percent(high)}`;
}

export function describeFailures({ failures }: ModelResult): string {
  const blamed = Object.entries(failures).filter(([, count]) => count > 0);
  return blamed.map(([blame, count]) => `${count} × ${blame}`).join(', ') || 'none';
}

/** The trials that are not in a pass rate. Empty when all are. */
export function describeMissing({ not_counted, not_run }: ModelResult): string {
  return [not_counted && `${not_counted} not counted`, not_run && `${not_run} not run`].filter(Boolean).join(', ');
}

export function summaryOf(report: EvaluationReport): string {
  const { verdict, min_pass_rate: minimum, models, runs, note } = report;
  const whose = models
    .filter((model) => model.verdict === verdict)
    .map(({ name, connection }) => contenderName(name, connection))
    .join(', ');
  const bar = `the minimum pass rate of ${percent(minimum ?? 0)}`;
  const verdicts = {
    pass: minimum !== null && `Every model meets ${bar}.`,
    fail: `Below ${bar}: ${whose}.`,
    inconclusive: `Inconclusive: too few trials of ${whose} were run to their end.`,
  };
  const passed = formatCount(runs.filter((run) => run.passed).length);
  const counted = runs.filter((run) => run.counted).length;
  const left = report.left_behind.length > 0 && `Left in the store: ${clip(leftBehind(report), 1000)}.`;
  const tally = counted > 0 ? `${passed} of ${plural(counted, 'trial')} passed` : 'No trial counts';
  const cost = report.tokens > 0 ? `${counted > 0 ? ', using' : ', after'} ${plural(report.tokens, 'token')}.` : '.';
  return [tally + cost, verdicts[verdict], note, left].filter(Boolean).join(' ');
}
