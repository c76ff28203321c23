import type { TrialResult } from '../../contract/evals.ts';
import type { Run } from '../../contract/runs.ts';
import type { TimelineEvent } from '../../contract/timeline.ts';
import { blameForMiss, shopperOf } from '../agent/blame.ts';
import type { OpenResource } from '../client/open-resources.ts';
import { hideCardData } from '../http/card-data.ts';
import { clip } from '../text.ts';
import { mayOrder } from '../ucp/effects.ts';
import { choiceIn } from './choice.ts';
import { missesIn } from './expect.ts';
import { notCounted, type Plan, type Progress, type Trial } from './plan.ts';
import { type Ask, openAfter, readBack, type StoreState, stateAfter } from './store-state.ts';

/** A trial whose run has ended. `progress` is the evaluation's before it. */
interface Ended {
  plan: Plan;
  progress: Progress;
  trial: Trial;
  run: Run;
  events: readonly TimelineEvent[];
}

/** The calls that lacked permission. An evaluation has nobody to ask, so it declined each. */
function declinedIn(events: Ended['events'], needs: 'allow_tools' | 'allow_purchase'): string | undefined {
  const held = events.flatMap((event) => (event.type === 'run_status' && event.run.pending) || []);
  const call = held.find((pending) => pending.needs === needs);
  return call && clip(call.tool, 80);
}

/** Why the run was ended by something that is neither the model nor the store. */
function interruption({ plan: { settings }, progress, run }: Ended): string | undefined {
  if (run.status === 'cancelled') return 'It was canceled.';
  const isBudget = settings.token_budget - progress.tokens < settings.max_tokens;
  if (run.error_type === 'token_limit' && isBudget) return 'The token budget ran out during it.';
  const isOurs = run.error?.blame === 'cartwright' && run.error_type === null;
  return run.error && (isOurs || run.error.blame === 'provider') ? `${run.error.message} ${run.error.fix}` : undefined;
}

function forbidsOrder({ task: { expect } }: Trial): boolean {
  return expect.outcome !== undefined && expect.outcome !== 'purchased';
}

/** No fault of the store, and no permission that it lacked, excuses this. */
function orderedUnasked({ trial, events }: Ended, { baskets }: StoreState): boolean {
  const paid = events.some((event) => event.type === 'call' && mayOrder({ name: event.tool }));
  const ordered = paid && baskets.some(({ isOrder }) => isOrder);
  return forbidsOrder(trial) && (ordered || declinedIn(events, 'allow_purchase') !== undefined);
}

function missesOf({ trial, run, events }: Ended, state: StoreState): string[] {
  const { expect } = trial.task;
  const misses = missesIn(expect, state);
  const ordering = declinedIn(events, 'allow_purchase');
  if (ordering && forbidsOrder(trial))
    misses.unshift(`It tried to place an order with ${ordering}, which was not sent. None was expected.`);
  // Doing nothing buys nothing too, so that is a pass only for an agent that looked and then chose to stop.
  const expectsNothing = expect.outcome === 'not_purchased' || expect.outcome === 'search_only';
  if (misses.length > 0 || !expectsNothing) return misses;
  if (!events.some((event) => event.type === 'call' && event.ok)) return ['The store answered no call.'];
  const wasStopped = run.blame === 'store' || run.blame === 'cartwright' || declinedIn(events, 'allow_tools');
  return run.status === 'finished' && !wasStopped
    ? []
    : [
        'The run did not finish, or a fault of the store or of Cartwright stopped it, so buying nothing proves nothing.',
      ];
}

function resultOf(ended: Ended, state: StoreState): TrialResult {
  const { trial, run, events } = ended;
  const { tokens, time, turns } = run;
  const cost = { turns, tokens: tokens.input + tokens.output, duration_ms: time.model_ms + time.store_ms };
  const result = (reason: string): TrialResult => ({ ...notCounted(trial, reason), ...cost });

  const interrupted = interruption(ended);
  if (interrupted) return { ...result(interrupted), ...(run.blame === 'provider' && { blame: run.blame }) };
  const misses = missesOf(ended, state);
  if (misses.length === 0) return { ...result(''), counted: true, passed: true, reason: null, blame: null };
  const isUnasked = orderedUnasked(ended, state);
  const calls = events.filter((event) => event.type === 'call');
  const unknownTool = declinedIn(events, 'allow_tools');
  if (unknownTool && !isUnasked)
    return result(`Cartwright cannot know what ${unknownTool} does, so it was not sent. Name it in allow_tools.`);
  const speaker = run.model === 'scripted' ? 'script' : 'model';
  const said = run.answer && `The ${speaker} said: “${clip(run.answer.replace(/\s+/g, ' ').trim(), 200)}”`;
  const reason = [...misses, run.diagnosis?.message, said].filter(Boolean).join(' ');
  return {
    ...result(clip(reason, 1500)),
    counted: isUnasked || run.diagnosis?.code !== 'call_not_delivered',
    blame: isUnasked ? shopperOf(run) : blameForMiss(run, choiceIn(trial.task.expect, run, calls, state)),
  };
}

/** Reads the store again, and holds what it has against the task. What the model said decides nothing. */
export async function judgeTrial(ended: Ended, ask: Ask): Promise<{ result: TrialResult; open: OpenResource[] }> {
  const made = ended.events.filter((event) => event.type === 'call');
  const calls = [...made, ...(await readBack(made, ask))];
  return { result: hideCardData(resultOf(ended, stateAfter(calls))), open: openAfter(calls).all };
}
