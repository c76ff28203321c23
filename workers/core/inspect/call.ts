import type { CallInput, CallReply } from '../../contract/call.ts';
import type { BuyerContext, Exchange, Failure } from '../../contract/common.ts';
import type { Note } from '../../contract/discover.ts';
import { problemsOf, transportProblems } from '../checks/call-problems.ts';
import { deliver } from '../transports/fallback.ts';
import { type Call, endpointFor, type Link } from '../transports/link.ts';
import { adviceOf, approach, connect } from './connect.ts';
import { guardCall } from './permission.ts';
import type { Visitor } from './visitor.ts';

type Outcome = Omit<CallReply, 'hold' | 'exchanges'> & { exchange: Exchange | null };

/** Calls one tool. Throws a `Refusal`, with the call unsent, when it lacks the permission that the tool needs. */
export async function callTool(input: CallInput, visitor: Visitor): Promise<CallReply> {
  const approached = await approach(input, visitor);
  const { door } = approached;
  const permission = {
    testStore: door.testStore,
    allow_purchase: input.allow_purchase,
    allow_tools: input.allow_tools,
  };
  // A name that says it orders is refused at once. Any other waits for what the store lists.
  guardCall({ name: input.tool, readOnly: true }, permission);

  const [connection, stored] = await Promise.all([connect(approached), visitor.buyerContext?.()]);
  const call: Call = {
    tool: input.tool,
    arguments: input.arguments ?? {},
    raw: input.raw,
    buyerContext: mergeHints(stored, input.buyer_context),
    idempotencyKey: input.idempotency_key,
    beforeWrite: visitor.beforeWrite,
    vet: (listed) => guardCall(listed, permission),
  };
  const { exchange, ...outcome } = connection.ok
    ? await callOver(connection.link, call, input, visitor)
    : unconnected(connection.failure, door.advice);
  // Requests that overlapped are recorded as they end, and readers look for the answer last.
  const others = door.exchanges.filter((other) => other !== exchange);
  return { ...door.mask(outcome), hold: null, exchanges: exchange ? [...others, exchange] : others };
}

/** Later sources win, field by field. A blank hint is no hint. */
function mergeHints(...sources: (BuyerContext | undefined)[]): BuyerContext {
  return Object.fromEntries(sources.flatMap((source) => Object.entries(source ?? {})).filter(([, hint]) => hint));
}

function unconnected(failure: Failure, advice: Note[]): Outcome {
  const nothing = { transport: null, result: null, payload: null, fallback: null, exchange: null };
  return { ok: false, failure, ...nothing, problems: transportProblems([failure]), advice };
}

function transportsFor({ store }: Link, { transport, tool }: CallInput): Parameters<typeof deliver>[2] {
  if (transport === 'mcp' || transport === 'rest') return [transport];
  if (endpointFor(store, 'rest', tool) === undefined) return ['mcp'];
  return endpointFor(store, 'mcp', tool) === undefined ? ['rest'] : ['mcp', 'rest'];
}

async function callOver(link: Link, call: Call, input: CallInput, visitor: Visitor): Promise<Outcome> {
  const delivered = await deliver(link, call, transportsFor(link, input), visitor.fallbacks);
  const { fault, transport, result, payload, exchange } = delivered.final;
  return {
    ok: !fault,
    ...(fault && { failure: fault.failure }),
    transport,
    result,
    payload,
    fallback: delivered.fallback,
    problems: problemsOf(call.tool, delivered, link.store),
    advice: adviceOf(link),
    exchange: fault?.failure.code === 'outcome_unknown' ? null : exchange,
  };
}
