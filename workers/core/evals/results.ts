import type { EvaluationReport, ModelResult } from '../../contract/evals.ts';
import type { Result, Results } from '../reporters/results.ts';
import { clip, plural } from '../text.ts';
import { describeTrial } from './transcript.ts';
import { contenderName, describeFailures, describeInterval, describeMissing, percent, summaryOf } from './words.ts';

function describeRate(model: ModelResult): string {
  const { passed, trials, pass_rate: rate } = model;
  const missing = describeMissing(model);
  const interval = `95% interval ${describeInterval(model)}`;
  const counted = rate === null ? 'No trial counts' : `${passed} of ${trials} passed: ${percent(rate)} (${interval})`;
  return `${counted}.${missing && ` ${missing}.`}`;
}

/** A task's trials that did not pass, with those that ended alike told once. */
export function missesOfTask({ runs }: EvaluationReport, taskNumber: number): string[] {
  const missed = runs.filter(({ passed, task_number }) => !passed && task_number === taskNumber);
  const numbers = new Map<string, number[]>();
  for (const run of missed) {
    const text = `${contenderName(run.model, run.connection)}: ${describeTrial(run)}`;
    numbers.set(text, [...(numbers.get(text) ?? []), run.number]);
  }
  return [...numbers].map(
    ([text, all]) => `${all.length > 1 ? 'Trials' : 'Trial'} ${clip(all.join(', '), 60)}, ${text}`,
  );
}

/** Only a model's pass rate can fail. A task that was missed is a warning at its line. */
export function resultsOfEvaluation(report: EvaluationReport, file: string): Results {
  const models = report.models.map(
    (model): Result => ({
      id: 'pass-rate',
      name: contenderName(model.name, model.connection),
      status: model.verdict,
      message: describeRate(model),
      details: [`Failures by blame: ${describeFailures(model)}.`, `${plural(model.tokens, 'token')}.`],
    }),
  );
  const tasks = report.tasks.flatMap(({ task, line }, index): Result[] => {
    const [message, ...details] = missesOfTask(report, index + 1);
    return message
      ? [{ id: 'task', name: clip(task), status: 'warning', message, details, place: { file, line } }]
      : [];
  });
  const title = `Evaluation at ${report.domain}`;
  return { title, verdict: report.verdict, summary: summaryOf(report), results: [...models, ...tasks] };
}
