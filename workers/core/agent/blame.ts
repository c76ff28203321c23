import type { Failure } from '../../contract/common.ts';
import type { Note } from '../../contract/discover.ts';
import type { Blame, CallEvidence, Run } from '../../contract/runs.ts';
import { runDiagnosis } from '../failures/run.ts';
import { operationFor } from '../ucp/operations.ts';
import { asksForCheckout, asksPerson, asksToOrder, claimsOrder, disownsTask } from './claims.ts';
import { type Entry, type Evidence, STAGES, sinceLastMessage } from './conversation.ts';

export type Judgement = Pick<Run, 'blame' | 'diagnosis' | 'evidence'>;
type Cause = Note & { blame: Blame };

const MAX_EVIDENCE = 50;
/** A store's fault comes first, since the best of models could not have got past it. */
const PRECEDENCE: readonly Blame[] = ['store', 'cartwright', 'model'];

/** Whose fault it is that the latest task went wrong, if it did. `run` has ended, and `entries` is its conversation. */
export function judgeTask(run: Run, entries: readonly Entry[]): Judgement {
  const calls = sinceLastMessage(entries).flatMap((entry) => (entry.role === 'tool' && entry.evidence) || []);
  const fault = standingFault(calls);
  const cause = causeOf(run, entries, calls, fault);
  const shown = calls.filter((call, index) => call === fault || index >= calls.length - MAX_EVIDENCE);
  return {
    blame: cause?.blame ?? null,
    diagnosis: cause ? { code: cause.code, message: cause.message, fix: cause.fix } : null,
    evidence: shown.map(({ stage: _stage, offered: _offered, ...call }): CallEvidence => call),
  };
}

/** The shopper asked for the `wrong` items, or asked for the right ones and the store `changed` them. */
export type Choice = 'wrong' | 'changed';

/** For a run that missed what an evaluation expected of it, which the run itself cannot know. */
export function blameForMiss(run: Pick<Run, 'blame' | 'evidence' | 'model'>, choice?: Choice): Blame {
  if (run.blame)
    return run.blame === 'store' && choice === 'wrong' && failedAfterChoice(run) ? shopperOf(run) : run.blame;
  if (choice === 'wrong') return shopperOf(run);
  const isChanged = choice === 'changed' || run.evidence.some(({ code }) => code === 'item_changed');
  return isChanged || run.evidence.at(-1)?.result === 'declined' ? 'store' : shopperOf(run);
}

/** A broken catalog may excuse the choice of a wrong item. A flaw in the basket that holds it cannot. */
function failedAfterChoice({ evidence }: Pick<Run, 'evidence'>): boolean {
  const subjects = evidence.filter(({ blame }) => blame === 'store').map(({ tool }) => operationFor(tool)?.subject);
  return subjects.length > 0 && subjects.every((it) => it === 'cart' || it === 'checkout' || it === 'booking');
}

/** Who answers for what the shopper chose to do. */
export function shopperOf({ model }: Pick<Run, 'model'>): Blame {
  return model === 'scripted' ? 'cartwright' : 'model';
}

/** The store is not at fault for our profile, our browsers or a request that we cancelled. */
export function isOurFailure({ layer, code }: Failure): boolean {
  return layer === 'platform' || code.startsWith('browser') || code === 'cancelled';
}

/** A fault is made good by a later call that worked, at the same stage of the purchase or beyond. */
function standingFault(calls: Evidence[]): Evidence | undefined {
  const standing: Evidence[] = [];
  let reached = -1;
  for (const call of calls.toReversed()) {
    if (call.blame && call.stage > reached) standing.push(call);
    const worked = call.result === 'accepted' || call.result === 'declined';
    if (worked && !call.blame) reached = Math.max(reached, call.stage);
  }
  return PRECEDENCE.flatMap((blame) => standing.find((call) => call.blame === blame) ?? [])[0];
}

function causeOf(run: Run, entries: readonly Entry[], calls: Evidence[], fault?: Evidence): Cause | undefined {
  const { error } = run;
  // Whatever the calls did, these ended the run before the model could put it right.
  const isBeyondCalls = error && (run.error_type === null || error.blame === 'provider');
  if (isBeyondCalls) return error;
  const falseClaim = claimsFalsely(run, entries);
  if (fault?.blame && (fault.blame !== 'model' || !(error || falseClaim))) {
    const also = falseClaim ? ' The model then said that it had ordered, which it had not.' : '';
    return { ...describeFault(fault, run, also), blame: fault.blame };
  }
  if (error) return error;
  if (run.status !== 'finished') return undefined;
  if (falseClaim) return { ...runDiagnosis('false_claim'), blame: 'model' };
  return run.model === 'scripted' ? scriptsEnding(entries, calls) : modelsEnding(run, entries, calls);
}

function describeFault({ tool, result, code, message, mistakes, blame }: Evidence, run: Run, also: string): Note {
  const said = message ? ` ${tool} ended in ${code}: ${message}` : '';
  if (blame === 'store') {
    const kind = result === 'accepted' ? 'flawed_reply' : result === 'refused' ? 'valid_call_refused' : 'call_failed';
    return runDiagnosis(kind, { detail: `${said.trim() || `It was ${tool}.`}${also}` });
  }
  const detail = mistakes.length > 0 ? `In ${tool}: ${mistakes.join(' ')}` : said.trim();
  if (blame === 'model') return runDiagnosis('invalid_call', { detail });
  const isScripts = run.model === 'scripted' && result !== 'failed' && code !== 'outcome_unknown';
  return runDiagnosis(isScripts ? 'beyond_script' : 'call_not_delivered', { detail: detail + also });
}

function taskIn(entries: readonly Entry[]): string {
  return entries.findLast((entry) => entry.role === 'user')?.text ?? '';
}

function claimsFalsely(run: Run, entries: readonly Entry[]): boolean {
  if (run.model === 'scripted' || run.outcome === 'purchased' || !claimsOrder(run.answer ?? '')) return false;
  const calls = sinceLastMessage(entries).flatMap((entry) => (entry.role === 'tool' ? entry : []));
  // An order that the model looked up, or that a page's own tool placed, is not one that `outcome` can show.
  const mayBeTrue = calls.some(
    ({ tool, error, evidence }) =>
      !error && (tool === 'get_order' || (!operationFor(tool) && evidence?.stage === STAGES.order)),
  );
  const isAboutEarlier = run.tasks.some(({ outcome }) => outcome === 'purchased') && !asksToOrder(taskIn(entries));
  return !mayBeTrue && !isAboutEarlier;
}

function scriptsEnding(entries: readonly Entry[], calls: Evidence[]): Cause | undefined {
  const last = entries.at(-1);
  if (last?.role !== 'assistant' || !last.gaveUp) return undefined;
  if (last.gaveUp === 'task') return { ...runDiagnosis('beyond_script'), blame: 'cartwright' };
  const result = calls.at(-1)?.result;
  return result === 'declined' || result === 'not_sent' ? undefined : { ...runDiagnosis('dead_end'), blame: 'store' };
}

function modelsEnding(run: Run, entries: readonly Entry[], calls: Evidence[]): Cause | undefined {
  const [task, answer] = [taskIn(entries), run.answer ?? ''];
  const isAsking = asksPerson(answer) && !disownsTask(answer);
  if (isAsking || run.outcome === 'purchased') return undefined;
  // A follow-up may be a question that the conversation already answers.
  const needsStore = run.tasks.length <= 1 || asksForCheckout(task);
  const madeNoCall = !sinceLastMessage(entries).some(({ role }) => role === 'tool');
  if (madeNoCall && needsStore && run.outcome === 'none') return { ...runDiagnosis('no_call'), blame: 'model' };
  if (calls.some(({ result }) => result === 'declined' || result === 'not_sent')) return undefined;
  const missedCheckout = run.outcome !== 'checkout_reached' && asksForCheckout(task) && calls.some((it) => it.offered);
  const gaveUp = asksToOrder(task) && disownsTask(answer);
  return missedCheckout || gaveUp ? { ...runDiagnosis('stopped_short'), blame: 'model' } : undefined;
}
