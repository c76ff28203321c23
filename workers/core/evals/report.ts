import type { Verdict } from '../../contract/audits.ts';
import type { EvaluationReport, ModelResult, PassRate, TrialResult } from '../../contract/evals.ts';
import { parseAddress } from '../http/address.ts';
import { hideCardData } from '../http/card-data.ts';
import { formatCount, plural } from '../text.ts';
import { fingerprintOf, leftAfter, modelsDown, nameOf, type Plan, type Progress } from './plan.ts';

/** For 95% confidence. */
const Z = 1.959964;

/** Wilson's score interval, which stays honest with few trials and at 0% and 100%. */
export function wilsonInterval(passed: number, trials: number): [number, number] {
  if (trials === 0) return [0, 1];
  const centre = (passed + Z ** 2 / 2) / (trials + Z ** 2);
  const spread = (Z * Math.sqrt((passed * (trials - passed)) / trials + Z ** 2 / 4)) / (trials + Z ** 2);
  return [passed === 0 ? 0 : centre - spread, passed === trials ? 1 : centre + spread];
}

function passRateOf(runs: readonly TrialResult[]): Omit<PassRate, 'connection'> {
  const trials = runs.filter(({ counted }) => counted).length;
  const passed = runs.filter((run) => run.passed).length;
  return { trials, passed, pass_rate: trials > 0 ? passed / trials : null, interval: wilsonInterval(passed, trials) };
}

interface Terms {
  /** For one model over one connection. */
  planned: number;
  minimum: number | undefined;
  wasStopped: boolean;
}

/** It is a pass or a fail only if it would be so however the trials that are missing had gone. */
function verdictOf(runs: readonly TrialResult[], { planned, minimum, wasStopped }: Terms): Verdict {
  const { trials, passed } = passRateOf(runs);
  // The trial that a stop cut short is among the runs.
  const isWhole = (wasStopped ? trials : runs.length) === planned;
  if (minimum === undefined)
    return isWhole && runs.some(({ counted, turns }) => counted && turns > 0) ? 'pass' : 'inconclusive';
  if (trials > 0 && passed / planned >= minimum) return 'pass';
  return (passed + planned - trials) / planned < minimum ? 'fail' : 'inconclusive';
}

function resultOf(runs: TrialResult[], terms: Terms): Omit<ModelResult, 'name' | 'connection'> {
  const counted = runs.filter((run) => run.counted);
  const sum = (of: TrialResult[], field: 'tokens' | 'duration_ms'): number =>
    of.reduce((total, run) => total + run[field], 0);
  const mean = (field: 'tokens' | 'duration_ms'): number | null =>
    counted.length > 0 ? Math.round(sum(counted, field) / counted.length) : null;
  const failures = { store: 0, model: 0, provider: 0, cartwright: 0 };
  for (const { blame } of runs) if (blame) failures[blame]++;
  return {
    ...passRateOf(runs),
    verdict: verdictOf(runs, terms),
    not_counted: runs.length - counted.length,
    not_run: terms.planned - runs.length,
    failures,
    tokens: sum(runs, 'tokens'),
    mean_tokens: mean('tokens'),
    mean_ms: mean('duration_ms'),
  };
}

function noteOn(plan: Plan, runs: readonly TrialResult[], stopped: EvaluationReport['stopped']): string | null {
  const after = `after ${formatCount(runs.length)} of ${plural(plan.size, 'trial')}`;
  const notes = [
    stopped === 'token_budget' && `The budget of ${plural(plan.settings.token_budget, 'token')} ran out ${after}.`,
    stopped === 'canceled' && `It was canceled ${after}.`,
    ...modelsDown(plan, runs).map((name) => `The provider of ${name} kept failing, so it got no more trials.`),
  ];
  return notes.filter(Boolean).join(' ') || null;
}

/** The evaluation so far. */
export function reportOn(plan: Plan, progress: Progress, stopped: EvaluationReport['stopped']): EvaluationReport {
  const { domain, min_pass_rate: minimum, trials } = plan.settings;
  const runs = progress.runs.toSorted((one, other) => one.number - other.number);
  const groups = plan.contenders.map(({ model, connection }) => {
    const name = nameOf(model);
    return { name, connection, own: runs.filter((run) => run.model === name && run.connection === connection) };
  });
  const terms = { planned: plan.tasks.length * trials, minimum, wasStopped: stopped !== null };
  const models = groups.map(({ own, ...who }) => ({ ...who, ...resultOf(own, terms) }));
  const tasks = plan.tasks.map(({ text, line }, index) => ({
    task: hideCardData(text),
    line,
    models: groups.map(({ own, ...who }) => ({
      ...who,
      ...passRateOf(own.filter(({ task_number }) => task_number === index + 1)),
    })),
  }));
  return {
    verdict: (['fail', 'inconclusive'] as const).find((worst) => models.some((it) => it.verdict === worst)) ?? 'pass',
    domain: parseAddress(domain, 'domain').host,
    fingerprint: fingerprintOf(plan),
    min_pass_rate: minimum ?? null,
    planned: plan.size,
    stopped,
    note: noteOn(plan, progress.runs, stopped),
    tokens: progress.tokens,
    models,
    tasks,
    runs,
    left_behind: leftAfter({ ...progress, runs }),
  };
}
