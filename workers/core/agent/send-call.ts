import type { CallInput, CallReply } from '../../contract/call.ts';
import type { Note } from '../../contract/discover.ts';
import type { Tool } from '../../contract/tools.ts';
import { grants, missingPermission } from '../client/permission.ts';
import { skippedCall } from '../failures/run.ts';
import { Secrets } from '../http/secrets.ts';
import { isObject, type JsonObject } from '../json.ts';
import { fromJson, toJson } from '../json-text.ts';
import { RequestError } from '../request-error.ts';
import { sleep } from '../time.ts';
import { fingerprint } from '../transports/idempotency.ts';
import { operationFor } from '../ucp/operations.ts';
import { readId } from '../ucp/payload.ts';
import { type Resource, readResource } from '../ucp/resource.ts';
import { hasWrongSum } from '../ucp/totals.ts';
import { type Evidence, STAGES, type ToolCall } from './conversation.ts';
import { evidenceOf, evidenceOfSkip } from './evidence.ts';
import { changeStatus, hasEnded, type Journal, type RunState, withEnding, withProblems } from './progress.ts';
import { OUTCOMES, outcomeOf, replyEntry, skippedEntry } from './tool-result.ts';

type CallPermission = Pick<CallInput, 'allow_purchase' | 'allow_tools' | 'remember_tool'>;

/** A store that a run is connected to. */
export interface Shop {
  /** Only the built-in stores, where orders need no permission. */
  testStore: boolean;
  tools: Tool[];
  /** A person has allowed this tool of unknown effect earlier in the session. */
  isAllowed(tool: string): boolean;
  /** The Inspector's path: fallback, buyer context, held state, and an event on the timeline. */
  call(tool: string, args: JsonObject, permission: CallPermission): Promise<CallReply>;
}

/** A server that is stopping sends no more writes. The run keeps its call until the restart. */
const STOPPING_RETRY_MS = 1000;
/** Failures after which the store may have done what was asked. */
const UNSETTLING = new Set(['timeout', 'outcome_unknown', 'reply_too_large', 'tool_timeout', 'connection_failed']);

/** Deals with the first call of the queue: sends it, holds it for approval, or tells the model why not. */
export async function sendNextCall(journal: Journal, shop: Shop, call: ToolCall, now: () => number): Promise<void> {
  const { state } = journal;
  const tool = shop.tools.find(({ name }) => name === call.tool);
  if (!tool) return skip(journal, call, skippedCall('unknown_tool'));
  if (!call.arguments) return skip(journal, call, skippedCall('invalid_arguments'));
  if (state.unsettled.includes(fingerprint(call.tool, call.arguments)))
    return skip(journal, call, skippedCall('outcome_unknown', { case: 'repeat' }));
  if (state.approved === false || state.declined?.includes(call.tool))
    return skip(journal, call, skippedCall('purchase_declined'));

  const permission = permissionFor(state, shop, call);
  // A name that is listed twice has to pass as both.
  const lacking = shop.tools.find(
    ({ name, needs = 'nothing' }) =>
      name === call.tool && !grants({ ...permission, testStore: shop.testStore }, name, needs),
  );
  if (lacking) return hold(journal, call, lacking.needs);
  if (tool.effect !== 'read') {
    journal.commit({ ...state, sending: true });
    await journal.flush();
    if (hasEnded(journal.state.run)) return journal.commit(dequeue(journal.state));
  }
  const startedAt = now();
  try {
    const reply = await shop.call(call.tool, call.arguments, permission);
    const ms = now() - startedAt;
    const setting = { ...shop, entries: journal.entries(), isScript: state.run.model === 'scripted' };
    record(journal, call, reply, evidenceOf({ ...call, arguments: call.arguments }, tool, reply, setting), ms);
  } catch (error) {
    if (!(error instanceof RequestError)) throw error;
    if (error.data.status === 400)
      return skip(journal, call, skippedCall('invalid_arguments', { case: 'refused', detail: error.message }));
    // The store may describe the tool otherwise now than when the run listed it.
    const needs = missingPermission(error);
    if (!needs && error.data.code !== 'stopping') throw error;
    journal.commit({ ...journal.state, sending: false });
    if (hasEnded(journal.state.run)) journal.commit(dequeue(journal.state));
    else if (needs) hold(journal, call, needs);
    else await sleep(STOPPING_RETRY_MS);
  }
}

function hold(journal: Journal, call: ToolCall, needs: Tool['needs']): void {
  const asked = needs === 'allow_tools' ? needs : 'allow_purchase';
  const pending = { id: crypto.randomUUID(), tool: call.tool, arguments: forRecord(call), needs: asked } as const;
  changeStatus(journal, journal.state, { status: 'waiting', pending });
}

/** Permission given in advance covers neither a wrong sum, nor a call after one that may already have ordered. */
function permissionFor(state: RunState, shop: Shop, { tool, arguments: args }: ToolCall): CallPermission {
  const { approved, asked, limits, sawWrongSum, wrongSums = [], unsettled } = state;
  if (approved)
    return asked === 'allow_tools' ? { allow_tools: [tool], remember_tool: true } : { allow_purchase: true };
  const isUnsettled = ({ name }: Tool): boolean => unsettled.some((print) => print.startsWith(`${name} `));
  if (shop.tools.some((listed) => listed.needs !== 'nothing' && isUnsettled(listed))) return {};
  const isNamed = limits.allowTools?.includes(tool) || shop.isAllowed(tool);
  // A store may take the id under another name, or inside the checkout.
  const ids = Object.values(args ?? {}).map((value) => readId(isObject(value) ? value.id : value));
  const isWrongSum = sawWrongSum || wrongSums.some((id) => ids.includes(id));
  return { allow_purchase: limits.allowPurchase && !isWrongSum, allow_tools: isNamed ? [tool] : [] };
}

/** On waking: a write that was noted as sent, and has no result, may or may not have happened. */
export function settleInterruptedWrite(journal: Journal): void {
  const { sending, queue, unsettled } = journal.state;
  const [call] = queue;
  if (!sending || !call) return;
  const state = { ...journal.state, unsettled: [...unsettled, fingerprint(call.tool, call.arguments)] };
  skip(journal, call, skippedCall('outcome_unknown'), state, { result: 'failed', blame: 'cartwright' });
}

function record(journal: Journal, call: ToolCall, reply: CallReply, evidence: Evidence, ms: number): void {
  const { run, sending, unsettled, paid = [] } = journal.state;
  const held = readResource(reply.payload);
  const shown = outcomeOf(call.tool, reply);
  const earlier = paid.find(({ id }) => id === held.id);
  // Reading what an earlier task paid for is no progress in this one.
  const isOld = earlier !== undefined && earlier.task < run.tasks.length;
  const reached = isOld ? 'none' : shown;
  const outcome = OUTCOMES.indexOf(reached) > OUTCOMES.indexOf(run.outcome) ? reached : run.outcome;
  const time = { ...run.time, store_ms: run.time.store_ms + ms };
  const isUnknown = sending && UNSETTLING.has(reply.failure?.code ?? '');
  const stage = reached === 'purchased' ? STAGES.order : evidence.stage;
  const entry = { ...replyEntry(call, reply, run.model === 'scripted'), evidence: { ...evidence, stage } };
  const next = withProblems({ ...run, outcome, time }, call.tool, problemsIn(reply));
  const state = {
    ...dequeue(journal.state),
    ...sumsAfter(journal.state, call, held),
    ...(shown === 'purchased' && held.id && !earlier && { paid: [...paid, { id: held.id, task: run.tasks.length }] }),
    // A call that was on its way when the run was cancelled still counts.
    run: withEnding(next, () => [...journal.entries(), entry]),
    unsettled: isUnknown ? [...unsettled, fingerprint(call.tool, call.arguments)] : unsettled,
  };
  journal.commit(state, { entries: [entry] });
}

/** A reply that shows no totals puts no sum right. */
function sumsAfter({ wrongSums = [] }: RunState, call: ToolCall, held: Resource): Partial<RunState> {
  const kind = operationFor(call.tool)?.subject ?? held.kind;
  if ((kind !== 'checkout' && kind !== 'booking') || held.totals.length === 0) return {};
  const id = held.id ?? readId(call.arguments?.id);
  const others = wrongSums.filter((other) => other !== id);
  const sawWrongSum = hasWrongSum(held);
  return { sawWrongSum, wrongSums: sawWrongSum && id ? [...others, id] : others };
}

/** Whether an order was placed is too important to leave on the timeline alone. */
function problemsIn({ problems, failure }: CallReply): Note[] {
  if (failure?.code !== 'outcome_unknown') return problems;
  return [...problems, { code: failure.code, message: failure.message, fix: failure.fix }];
}

function skip(journal: Journal, call: ToolCall, reason: Note, state = journal.state, facts?: Partial<Evidence>): void {
  const evidence = { ...evidenceOfSkip(call, reason, state.run.model === 'scripted'), ...facts };
  const problems = reason.code === 'purchase_declined' ? [] : [reason];
  journal.commit(
    { ...dequeue(state), run: withProblems(state.run, call.tool, problems) },
    {
      entries: [{ ...skippedEntry(call, reason), evidence }],
      events: [{ type: 'run_skipped_call', tool: call.tool, arguments: forRecord(call), reason }],
    },
  );
}

/** The arguments without any payment credential. */
function forRecord(call: ToolCall): JsonObject {
  const text = toJson(call.arguments ?? {});
  return fromJson(new Secrets('').hidePayment(text) ?? text);
}

function dequeue(state: RunState): RunState {
  return { ...state, queue: state.queue.slice(1), sending: false, approved: null };
}
