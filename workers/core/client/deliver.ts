import type { CallReply } from '../../contract/call.ts';
import type { Failure } from '../../contract/common.ts';
import { mcpFailure } from '../failures/mcp.ts';
import { endpointAdvice } from '../failures/problems.ts';
import { metadataFor } from '../transports/arguments.ts';
import { attempt } from '../transports/attempt.ts';
import {
  type Attempt,
  advise,
  type Call,
  endpointFor,
  inconclusive,
  type StoreConnection,
  type Transport,
  type Write,
} from '../transports/connection.ts';
import { hasRestForm } from '../transports/rest.ts';
import { knownEffect, mayOrder } from '../ucp/effects.ts';
import { operationFor, operationOn } from '../ucp/operations.ts';
import { readId } from '../ucp/payload.ts';
import { readResource } from '../ucp/resource.ts';

export type FallbackCause = Omit<NonNullable<CallReply['fallback']>, 'from' | 'to'>;

/** Tools that fell back to REST earlier in a session. */
export interface FallbackMemory {
  causeOf(merchant: string, tool: string): FallbackCause | undefined;
  remember(merchant: string, tool: string, cause: FallbackCause): void;
}

export interface Delivered {
  /** The attempt whose outcome stands. */
  final: Attempt;
  /** The failures on the way to it, and the one behind an `outcome_unknown`. */
  failedAttempts: Failure[];
  fallback: CallReply['fallback'];
}

/** Whoever has no session to remember the key for them finds it in the fix. */
export function unknownOutcome(
  { transport, mayOrder, idempotencyKey }: Write,
  details: Parameters<typeof mcpFailure<'outcome_unknown'>>[1],
): Failure {
  const failure = { ...mcpFailure('outcome_unknown', details), layer: transport };
  if (!mayOrder || !idempotencyKey) return failure;
  const repeat = `A repeat must carry the same key: a session does that for you, and elsewhere give idempotency_key (--idempotency-key ${idempotencyKey}).`;
  return { ...failure, fix: `${failure.fix} ${repeat}` };
}

/** After a lost reply, only the checkout itself can say whether the order was placed. */
async function reread(
  connection: StoreConnection,
  call: Call,
  transports: readonly Transport[],
): Promise<Attempt | undefined> {
  const subject = operationFor(call.tool)?.subject;
  const tool = subject && operationOn(subject, 'get')?.tool;
  if (!tool || readId(call.arguments.id) === null) return undefined;
  const { profileUrl } = metadataFor(call, connection.store);
  for (const transport of transports) {
    const read = await attempt(connection, transport, { tool, arguments: { id: call.arguments.id }, profileUrl });
    if (!read.error) return read;
  }
  return undefined;
}

/** The store answered, and said no. A 408 says only that somebody stopped waiting. */
function isRefusal({ code, status = 0 }: Failure): boolean {
  return code === 'tool_error' || (code === 'http_error' && status >= 400 && status < 500 && status !== 408);
}

async function settleOrder(
  connection: StoreConnection,
  call: Call,
  lost: Attempt,
  cause: Failure,
  others: Transport[],
  idempotencyKey: string | null,
): Promise<Attempt> {
  const read = await reread(connection, call, [lost.transport, ...others.filter((other) => other !== lost.transport)]);
  const { status, order } = readResource(read?.payload);
  if (read && (status === 'completed' || order !== null)) {
    advise(connection, endpointAdvice('order_confirmed', { detail: cause.message }));
    return { ...read, arguments: lost.arguments, listed: lost.listed };
  }
  const isUnknownTool = knownEffect(lost.listed ?? { name: call.tool }) === 'unknown';
  // A refusal stands if the checkout bears it out. A store's own tool has no checkout, so its words must do.
  const stands = read ? isRefusal(cause) : isUnknownTool && cause.code === 'tool_error';
  if (stands && status !== 'complete_in_progress') return lost;
  const unread = isUnknownTool ? 'Cartwright cannot know what this tool does.' : 'It could not be read again.';
  const seen = status ? `Read again, it is "${status.slice(0, 40)}".` : unread;
  const details = {
    detail: `${seen} What went wrong: ${cause.message}`,
    store_message: cause.store_message,
    status: cause.status,
    rpc_code: cause.rpc_code,
  };
  const failure = unknownOutcome({ transport: lost.transport, mayOrder: true, idempotencyKey }, details);
  return { ...lost, error: inconclusive(failure) };
}

/**
 * Sends a call on the first of `transports`, and on the second when the way it failed allows. Both attempts carry one
 * idempotency key. A call that may have placed an order is never sent again, on either.
 */
export async function deliver(
  connection: StoreConnection,
  call: Call,
  transports: readonly [Transport] | readonly ['mcp', 'rest'],
  memory?: FallbackMemory,
): Promise<Delivered> {
  const { merchant } = connection.store;
  const metadata = metadataFor(call, connection.store);
  const restUrl = transports.length > 1 ? endpointFor(connection.store, 'rest', call.tool) : undefined;
  const canUseRest = (): boolean => restUrl !== undefined && hasRestForm(connection, restUrl, call, metadata);
  const mayHaveOrdered = ({ error, listed }: Attempt): boolean =>
    error?.mayHaveRun === true && mayOrder(listed ?? { name: call.tool });

  const failedAttempts: Failure[] = [];
  let cause = memory?.causeOf(merchant, call.tool);
  if (cause && !canUseRest()) cause = undefined;
  let final = await attempt(connection, cause ? 'rest' : transports[0], call, metadata);
  if (final.transport === 'mcp' && final.error?.fallsBack && !mayHaveOrdered(final) && canUseRest()) {
    const { failure } = final.error;
    failedAttempts.push(failure);
    cause = { reason: failure.message, failure };
    final = await attempt(connection, 'rest', call, metadata);
    if (!final.error) memory?.remember(merchant, call.tool, cause);
  }
  if (final.error && mayHaveOrdered(final)) {
    failedAttempts.push(final.error.failure);
    final = await settleOrder(connection, call, final, final.error.failure, [...transports], metadata.idempotencyKey);
  }
  return { final, failedAttempts, fallback: cause ? { from: 'mcp', to: 'rest', ...cause } : null };
}
