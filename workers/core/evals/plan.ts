import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';
import type { Evaluation, EvaluationSettings, TrialResult } from '../../contract/evals.ts';
import type { Connection, ModelChoice, RunInput } from '../../contract/runs.ts';
import { parseAddress } from '../http/address.ts';
import { hideCardData } from '../http/card-data.ts';
import { toJson } from '../json-text.ts';
import { invalidField, RequestError } from '../request-error.ts';
import { readTasks, type Task } from './tasks.ts';

/** A provider that fails this many of a model's trials running is taken to be down. */
const OUTAGE_TRIALS = 3;

export interface Trial {
  number: number;
  task: Task;
  taskNumber: number;
  model: ModelChoice;
  connection: Connection;
}

export interface Plan {
  settings: EvaluationSettings;
  tasks: Task[];
  /** Each model over each connection. */
  contenders: Pick<Trial, 'model' | 'connection'>[];
  size: number;
}

/** All that an evaluation needs, besides its plan, to go on after a restart. Plain JSON. */
export interface Progress {
  runs: TrialResult[];
  /** With those of trials that have since been run again. */
  tokens: number;
  /** What earlier attempts left at the store in trials that are not among `runs`. */
  left?: TrialResult['left_behind'];
}

export function nameOf(model: ModelChoice): string {
  return model === 'scripted' ? model : `${model.provider}:${model.name}`;
}

/** Throws a `RequestError` for bad input. Nothing is sent. */
export function planEvaluation(settings: EvaluationSettings, file = 'tasks'): Plan {
  const { domain, models, connections, trials } = settings;
  parseAddress(domain, 'domain');
  const twice = models.map(nameOf).find((name, index, names) => names.indexOf(name) < index);
  if (twice) throw invalidField('models', `${twice} is named twice.`);
  const tasks = readTasks(settings.tasks, file);
  const contenders = models.flatMap((model) => [...new Set(connections)].map((connection) => ({ model, connection })));
  return { settings, tasks, contenders, size: tasks.length * contenders.length * trials };
}

/** Covers what gives a trial its meaning. The number of trials, the budget, the minimum rate and the keys may change. */
export function fingerprintOf({ settings, tasks, contenders }: Plan): string {
  const { domain, max_turns, max_tokens } = settings;
  const asked = tasks.map(({ line: _, ...task }) => task);
  const who = contenders.map(({ model, connection }) => [
    nameOf(model),
    model !== 'scripted' && model.base_url,
    connection,
  ]);
  return bytesToHex(
    sha256(utf8ToBytes(toJson([parseAddress(domain, 'domain').host, asked, who, max_turns, max_tokens]))),
  );
}

/** Contenders take turns at each task, so that an early stop or a change at the store falls on all alike. */
export function trialAt({ tasks, contenders }: Plan, number: number): Trial {
  const taskIndex = Math.floor((number - 1) / contenders.length) % tasks.length;
  const contender = contenders[(number - 1) % contenders.length] as Plan['contenders'][number];
  return { number, task: tasks[taskIndex] as Task, taskNumber: taskIndex + 1, ...contender };
}

/** The models whose remaining trials are left out. */
export function modelsDown({ settings }: Plan, runs: readonly TrialResult[]): string[] {
  return settings.models.map(nameOf).filter((name) => {
    const latest = runs.filter(({ model, turns }) => model === name && turns > 0).slice(-OUTAGE_TRIALS);
    return latest.length === OUTAGE_TRIALS && latest.every(({ blame }) => blame === 'provider');
  });
}

/** The trial to run next, or why there is none: null when all have been run. */
export function nextTrial(plan: Plan, { runs, tokens }: Progress): Trial | { stopped: 'token_budget' | null } {
  const done = new Set(runs.map(({ number }) => number));
  const down = modelsDown(plan, runs);
  const isSpent = tokens >= plan.settings.token_budget;
  for (let number = 1; number <= plan.size; number++) {
    const trial = done.has(number) ? undefined : trialAt(plan, number);
    if (trial && !down.includes(nameOf(trial.model))) return isSpent ? { stopped: 'token_budget' } : trial;
  }
  return { stopped: isSpent && runs.at(-1)?.counted === false ? 'token_budget' : null };
}

export function withResult({ runs, tokens, left }: Progress, result: TrialResult): Progress {
  return { runs: [...runs, result], tokens: tokens + result.tokens, left };
}

/** All that the evaluation has left at the store. */
export function leftAfter({ runs, left = [] }: Progress): TrialResult['left_behind'] {
  return [...left, ...runs.flatMap(({ left_behind }) => left_behind)];
}

export type Earlier = Pick<Evaluation, 'runs' | 'tokens' | 'fingerprint' | 'left_behind'>;

/** Keeps the trials of an earlier report that count. The others are run again. Throws if they do not fit the plan. */
export function progressFrom({ runs, tokens, fingerprint, left_behind }: Earlier, plan: Plan): Progress {
  const kept = runs.filter(({ counted }) => counted);
  // Only an evaluation that never began has no fingerprint.
  if ((fingerprint || kept.length > 0) && fingerprint !== fingerprintOf(plan)) {
    const detail = 'That evaluation had another store, or other tasks, models, connections or limits of a trial.';
    throw new RequestError(409, 'evaluation_differs', detail);
  }
  const last = kept.reduce((most, { number }) => Math.max(most, number), 0);
  const listed = new Set(leftAfter({ runs: kept, tokens }).map(({ kind, id }) => `${kind} ${id}`));
  const left = left_behind.filter(({ kind, id }) => !listed.has(`${kind} ${id}`));
  if (last <= plan.size) return { runs: kept, tokens, left };
  const least = Math.ceil(last / (plan.size / plan.settings.trials));
  throw invalidField('trials', `More than that have been run. Give at least ${least}.`);
}

/** The agent run that a trial is. */
export function runInputOf({ settings }: Plan, { task, model, connection }: Trial, progress: Progress): RunInput {
  const { domain, headers, timeout_ms, buyer_context, allow_tools, max_turns, sandbox } = settings;
  return {
    ...{ domain, headers, timeout_ms, buyer_context, allow_tools, max_turns, model, connection },
    task: task.details && model !== 'scripted' ? `${task.text}\n\n${task.details}` : task.text,
    max_tokens: Math.min(settings.max_tokens, settings.token_budget - progress.tokens),
    allow_purchase: sandbox,
  };
}

/** A trial that says nothing of the model or the store. */
export function notCounted({ number, task, taskNumber, model, connection }: Trial, reason: string): TrialResult {
  return {
    number,
    task: hideCardData(task.text),
    task_number: taskNumber,
    model: nameOf(model),
    connection,
    passed: false,
    counted: false,
    reason,
    blame: 'cartwright',
    turns: 0,
    tokens: 0,
    duration_ms: 0,
    run_id: null,
    left_behind: [],
  };
}

/** The result of a trial that could pass only by an order that is not allowed, so that no tokens go on it. */
export function unpermitted({ settings }: Plan, trial: Trial, isTestStore: boolean): TrialResult | undefined {
  const { outcome, status } = trial.task.expect;
  if ((outcome !== 'purchased' && status !== 'completed') || settings.sandbox || isTestStore) return undefined;
  return notCounted(trial, 'The task expects an order. If the store takes test payments, set sandbox (--sandbox).');
}
