import type { CallReply } from '../../contract/call.ts';
import type { Note } from '../../contract/discover.ts';
import type { Tool } from '../../contract/tools.ts';
import { skippedCall } from '../failures/run.ts';
import { isObject, type JsonObject } from '../json.ts';
import { Secrets } from '../net/secrets.ts';
import { Refusal } from '../refusal.ts';
import { operationFor } from '../ucp/operations.ts';
import { readResource } from '../ucp/resource.ts';
import { hasWrongSum } from '../ucp/totals.ts';
import type { ToolCall } from './conversation.ts';
import { changeStatus, hasEnded, type Journal, type RunState, withProblems } from './progress.ts';
import { OUTCOMES, outcomeOf, replyEntry, skippedEntry } from './tool-result.ts';

/** A store that a run is connected to. */
export interface Shop {
  /** Only the built-in stores, where orders need no permission. */
  testStore: boolean;
  tools: Tool[];
  /** The Inspector's path: fallback, buyer context, held state, and an event on the timeline. */
  call(tool: string, args: JsonObject, allowPurchase: boolean): Promise<CallReply>;
}

/** Failures after which the store may have done what was asked. */
const UNSETTLING = new Set(['timeout', 'outcome_unknown', 'reply_too_large', 'tool_timeout', 'connection_failed']);

/** Deals with the first call of the queue: sends it, holds it for approval, or tells the model why not. */
export async function sendNextCall(journal: Journal, shop: Shop, call: ToolCall, now: () => number): Promise<void> {
  const { state } = journal;
  const tool = shop.tools.find(({ name }) => name === call.tool);
  if (!tool) return skip(journal, call, skippedCall('unknown_tool'));
  if (!call.arguments) return skip(journal, call, skippedCall('invalid_arguments'));
  if (state.unsettled.includes(fingerprint(call)))
    return skip(journal, call, skippedCall('outcome_unknown', { case: 'repeat' }));
  if (state.approved === false) return skip(journal, call, skippedCall('purchase_declined'));

  const allowed = (state.limits.allowPurchase && !needsPerson(state, shop)) || state.approved === true;
  const mayOrder = shop.tools.some(({ name, effect }) => name === call.tool && effect === 'order');
  if (mayOrder && !allowed && !shop.testStore) {
    const pending = { id: crypto.randomUUID(), tool: call.tool, arguments: forRecord(call) };
    return changeStatus(journal, state, { status: 'waiting', pending });
  }
  if (tool.effect !== 'read') {
    journal.commit({ ...state, sending: true });
    await journal.flush();
    if (hasEnded(journal.state.run)) return journal.commit(dequeue(journal.state));
  }
  const startedAt = now();
  try {
    record(journal, call, await shop.call(call.tool, call.arguments, allowed), now() - startedAt);
  } catch (error) {
    if (!(error instanceof Refusal && error.data.status === 400)) throw error;
    skip(journal, call, skippedCall('invalid_arguments', { case: 'refused', detail: error.message }));
  }
}

/** Leave given in advance covers neither a wrong sum, nor an order after one that may already have been placed. */
function needsPerson({ sawWrongSum, unsettled }: RunState, { tools }: Shop): boolean {
  const isUnsettled = ({ name }: Tool): boolean => unsettled.some((print) => print.startsWith(`${name} `));
  return sawWrongSum === true || tools.some((tool) => tool.effect === 'order' && isUnsettled(tool));
}

/** On waking: a write that was noted as sent, and has no result, may or may not have happened. */
export function settleInterruptedWrite(journal: Journal): void {
  const { sending, queue, unsettled } = journal.state;
  const [call] = queue;
  if (!sending || !call) return;
  skip(journal, call, skippedCall('outcome_unknown'), {
    ...journal.state,
    unsettled: [...unsettled, fingerprint(call)],
  });
}

function record(journal: Journal, call: ToolCall, reply: CallReply, ms: number): void {
  const { run, sending, unsettled } = journal.state;
  const reached = outcomeOf(call.tool, reply);
  const outcome = OUTCOMES.indexOf(reached) > OUTCOMES.indexOf(run.outcome) ? reached : run.outcome;
  const time = { ...run.time, store_ms: run.time.store_ms + ms };
  const isUnknown = sending && UNSETTLING.has(reply.failure?.code ?? '');
  const held = readResource(reply.payload);
  const state = {
    ...dequeue(journal.state),
    ...((held.kind === 'checkout' || held.kind === 'booking') && { sawWrongSum: hasWrongSum(held) }),
    run: withProblems({ ...run, outcome, time }, call.tool, problemsIn(reply)),
    unsettled: isUnknown ? [...unsettled, fingerprint(call)] : unsettled,
  };
  journal.commit(state, { entries: [replyEntry(call, reply, run.model === 'scripted')] });
}

/** Whether an order was placed is too important to leave on the timeline alone. */
function problemsIn({ problems, failure }: CallReply): Note[] {
  if (failure?.code !== 'outcome_unknown') return problems;
  return [...problems, { code: failure.code, message: failure.message, fix: failure.fix }];
}

function skip(journal: Journal, call: ToolCall, reason: Note, state = journal.state): void {
  const problems = reason.code === 'purchase_declined' ? [] : [reason];
  journal.commit(
    { ...dequeue(state), run: withProblems(state.run, call.tool, problems) },
    {
      entries: [skippedEntry(call, reason)],
      events: [{ type: 'run_skipped_call', tool: call.tool, arguments: forRecord(call), reason }],
    },
  );
}

/** The arguments without any payment credential. */
function forRecord(call: ToolCall): JsonObject {
  const text = JSON.stringify(call.arguments ?? {});
  return JSON.parse(new Secrets('').hidePayment(text) ?? text);
}

function dequeue(state: RunState): RunState {
  return { ...state, queue: state.queue.slice(1), sending: false, approved: null };
}

/** Equal for calls that would do the same thing. Completing one checkout is the same thing however it is paid for. */
function fingerprint({ tool, arguments: args }: ToolCall): string {
  const essence = operationFor(tool)?.effect === 'order' ? args?.id : args;
  const sorted = (_: string, value: unknown): unknown =>
    isObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;
  return `${tool} ${JSON.stringify(essence, sorted)}`;
}
