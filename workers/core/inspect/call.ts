import { readSignals } from '../../contract/buyer-signals.ts';
import type { CallInput, CallReply } from '../../contract/call.ts';
import type { BuyerContext, Exchange, Failure } from '../../contract/common.ts';
import type { Note } from '../../contract/discover.ts';
import { guardName, StoreClient } from '../client/store-client.ts';
import { problemsOf } from '../rules/calls/problems.ts';
import type { Call } from '../transports/connection.ts';
import { adviceOf, connect, openClient } from './connect.ts';
import type { RequestContext } from './request-context.ts';

type Outcome = Omit<CallReply, 'hold' | 'exchanges'> & { exchange: Exchange | null };

/** Calls one tool. Throws a `RequestError`, with the call unsent, when it lacks the permission that the tool needs. */
export async function callTool(input: CallInput, requestContext: RequestContext): Promise<CallReply> {
  const openedClient = await openClient(input, requestContext);
  const { httpClient } = openedClient;
  const permission = {
    testStore: httpClient.testStore,
    allow_purchase: input.allow_purchase,
    allow_tools: input.allow_tools,
  };
  guardName(input.tool, permission);

  const [connection, buyerContext] = await Promise.all([connect(openedClient), signalsFor(input, requestContext)]);
  const call: Call = {
    tool: input.tool,
    arguments: input.arguments ?? {},
    raw: input.raw,
    buyerContext,
    idempotencyKey: input.idempotency_key,
    beforeWrite: requestContext.beforeWrite,
  };
  const { exchange, ...outcome } = connection.ok
    ? await callOver(new StoreClient(connection.connection, permission, requestContext), call, input.transport)
    : unconnected(connection.failure, httpClient.advice);
  // Requests that overlapped are recorded as they end, and readers look for the answer last.
  const others = httpClient.exchanges.filter((other) => other !== exchange);
  return { ...httpClient.mask(outcome), hold: null, exchanges: exchange ? [...others, exchange] : others };
}

/** The caller's signals win over the stored ones, field by field. A blank one is none. */
export async function signalsFor(input: CallInput, requestContext: RequestContext): Promise<BuyerContext> {
  const stored = input.stored_buyer_context === false ? {} : await requestContext.buyerContext?.();
  const filled = Object.entries(stored ?? {}).filter(([, signal]) => signal);
  return { ...Object.fromEntries(filled), ...readSignals(input.buyer_context ?? {}) };
}

function unconnected(failure: Failure, advice: Note[]): Outcome {
  const nothing = { transport: null, result: null, payload: null, fallback: null, exchange: null };
  return { ok: false, failure, ...nothing, problems: problemsOf({ failures: [failure] }), advice };
}

async function callOver(client: StoreClient, call: Call, wanted: CallInput['transport']): Promise<Outcome> {
  const { connection } = client;
  const delivered = await client.call(call, wanted === 'webmcp' ? 'auto' : wanted);
  const { error, transport, result, payload, exchange } = delivered.final;
  return {
    ok: !error,
    ...(error && { failure: error.failure }),
    transport,
    result,
    payload,
    fallback: delivered.fallback,
    problems: problemsOf({
      failures: [...delivered.failedAttempts, ...(error ? [error.failure] : [])],
      made: { tool: call.tool, attempt: delivered.final, store: connection.store },
    }),
    advice: adviceOf(connection),
    exchange: error?.failure.code === 'outcome_unknown' ? null : exchange,
  };
}
