import type { Exchange } from '../../../contract/common.ts';
import { asObject, type JsonObject } from '../../json.ts';
import { isErrorOutcome } from '../../ucp/messages.ts';
import type { ReplyKind } from '../../ucp/models/extensions.ts';
import type { SchemaIssue } from '../../ucp/models/issues.ts';
import { isModelled, validateReply } from '../../ucp/models/reply.ts';
import { type Operation, operationFor } from '../../ucp/operations.ts';
import { replyVersion } from '../../ucp/payload.ts';
import { type Resource, readResource } from '../../ucp/resource.ts';
import { isVersion, type Version } from '../../ucp/versions.ts';
import { obstacleAt } from '../obstacles.ts';
import { PURPOSES, type Purpose, type RecordedCall, type Recording } from '../recording.ts';

/**
 * What the store made of a call. It `declined` with a business error, `refused` with a protocol error, or `crashed`.
 * An `unanswered` call shows nothing about the operation: it was lost, throttled or unauthorized, or is not there.
 */
export type Outcome = 'accepted' | 'declined' | 'refused' | 'crashed' | 'unanswered';

/** A recorded call, read once for all the rules. */
export interface Reply extends RecordedCall {
  operation: Operation | undefined;
  outcome: Outcome;
  kind: ReplyKind | undefined;
  /** The version that it is judged by: its own if it names one that exists, else the negotiated one. */
  version: Version;
  body: JsonObject;
  resource: Resource;
  issues: SchemaIssue[];
  exchange: Exchange | undefined;
}

export interface Trail {
  recording: Recording;
  version: Version;
  local: boolean;
  /** The capabilities that negotiation left in. */
  capabilities: ReadonlySet<string>;
  /** In an order that does not depend on timing. */
  replies: Reply[];
}

const BAD_INPUT: Purpose[] = ['unknown-item', 'zero-quantity', 'overfill'];

export function readTrail(recording: Recording, store: NonNullable<Recording['store']>): Trail {
  const { version, local } = store;
  const names = store.capabilities.filter(({ status }) => status !== 'excluded').map(({ name }) => name);
  const exchanges = new Map(recording.exchanges.map((exchange) => [exchange.id, exchange]));
  const rank = ({ purpose }: RecordedCall): number => PURPOSES.indexOf(purpose);
  const isCutOff = (call: RecordedCall): boolean =>
    ['gone', 'throttled'].includes(obstacleAt(recording, call.transport, call)?.kind ?? '');
  const replies = recording.calls
    .toSorted((one, other) => rank(one) - rank(other) || one.transport.localeCompare(other.transport))
    .map((call) => ({
      ...readReply(call, version, names, isCutOff(call)),
      exchange: exchanges.get(call.exchange_id ?? ''),
    }));
  // What a store made of bad input shows the bad input again, and is reported once, for having been taken.
  const tainted = new Set(
    replies
      .filter(({ purpose, outcome }) => BAD_INPUT.includes(purpose) && outcome === 'accepted')
      .map(({ resource }) => resource.id),
  );
  for (const reply of replies)
    if (reply.resource.id !== null && tainted.has(reply.resource.id) && reply.purpose !== 'journey') reply.issues = [];
  return { recording, version, local, capabilities: new Set(names), replies };
}

function readReply(
  call: RecordedCall,
  negotiated: Version,
  extensions: string[],
  isCutOff: boolean,
): Omit<Reply, 'exchange'> {
  const operation = operationFor(call.tool);
  const outcome = isCutOff ? 'unanswered' : outcomeOf(call, negotiated);
  const own = replyVersion(call.payload);
  const kind = outcome === 'accepted' ? kindOf(operation, call.tool) : undefined;
  const version = isVersion(own) && (!kind || isModelled(own, kind)) ? own : negotiated;
  const judged = outcome === 'declined' && isErrorOutcome(call.payload) ? 'error' : kind;
  const resource = readResource(call.payload);
  // January's MCP binding leaves it open whether the checkout is wrapped.
  const body = version < '2026-04-08' ? resource.raw : asObject(call.payload);
  const issues = judged && isModelled(version, judged) ? validateReply(version, judged, body, extensions) : [];
  return { ...call, operation, outcome, kind: judged, version, body, resource, issues };
}

function kindOf(operation: Operation | undefined, tool: string): ReplyKind | undefined {
  if (operation?.tool !== tool || operation.subject === 'location') return undefined;
  if (operation.subject !== 'catalog') return operation.subject;
  return operation.action === 'search' || operation.action === 'lookup' ? operation.action : 'product';
}

export function outcomeOf({ failure, payload, cut, purpose }: RecordedCall, version: Version): Outcome {
  if (cut) return 'unanswered';
  if (!failure) return isErrorOutcome(payload) ? 'declined' : 'accepted';
  const { layer, code, status = 0 } = failure;
  // Only a probe of negotiation learns anything from being turned away at the door.
  if (layer === 'platform' || layer === 'manifest') return /^(agent|order)-/.test(purpose) ? 'refused' : 'unanswered';
  if (layer === 'auth' || code === 'unauthorized') return purpose === 'order-anonymous' ? 'refused' : 'unanswered';
  if (layer === 'network' || code === 'tool_not_found' || status === 429 || status === 503) return 'unanswered';
  if (code === 'tool_error') return 'declined';
  // January's examples report a stock fault as -32603.
  if (code === 'internal_error') return version < '2026-04-08' && status < 500 ? 'refused' : 'crashed';
  const isGarbled = code === 'invalid_jsonrpc' || (layer === 'rest' && status < 400);
  return status >= 500 || isGarbled ? 'crashed' : 'refused';
}

/** The replies that are a resource of one of these kinds. */
export function ofKind({ replies }: Trail, ...kinds: ReplyKind[]): Reply[] {
  return replies.filter(({ kind }) => kind !== undefined && kinds.includes(kind));
}

/** The answers to a probe that say something about what it asked. */
export function answersTo({ replies }: Trail, purpose: Purpose): Reply[] {
  return replies.filter(
    (reply) => reply.purpose === purpose && reply.outcome !== 'unanswered' && reply.outcome !== 'crashed',
  );
}

/** The accepted reply to another probe on the same transport. */
export function partner(trail: Trail, reply: Reply, purpose: Purpose): Reply | undefined {
  return answersTo(trail, purpose).find(
    ({ transport, outcome }) => transport === reply.transport && outcome === 'accepted',
  );
}

/** What a call sent as its cart, checkout, booking or catalogue query. */
export function sentBody({ arguments: sent, operation }: Reply): JsonObject {
  return asObject(sent[operation?.bodyKey ?? '']);
}

/** A store may say no with a protocol error, an error in place of the resource, or an error message inside it. */
export function saysNo({ outcome, resource }: Reply): boolean {
  return outcome !== 'accepted' || resource.messages.some(({ type }) => type === 'error');
}

/** Whether the answer names this code anywhere, however the store wraps its errors. */
export function namesCode({ exchange }: Reply, code: string): boolean {
  return exchange?.response?.body.toLowerCase().includes(code) ?? false;
}

export function statusOf({ exchange }: Reply): number | undefined {
  return exchange?.response?.status;
}
