import type { Exchange } from '../../contract/common.ts';
import { asObject, type JsonObject } from '../json.ts';
import { obstacleAt } from '../scenarios/obstacles.ts';
import { type Outcome, outcomeOf } from '../scenarios/outcome.ts';
import type { RecordedCall, Recording } from '../scenarios/recording.ts';
import type { Probe } from '../scenarios/scenario.ts';
import { mapSliced, type Sliced } from '../slices.ts';
import { clip } from '../text.ts';
import { describeMessages, isErrorOutcome } from '../ucp/messages.ts';
import type { ReplyKind } from '../ucp/models/extensions.ts';
import type { SchemaIssue } from '../ucp/models/issues.ts';
import { isModelled, validateReply } from '../ucp/models/reply.ts';
import { type Operation, operationFor } from '../ucp/operations.ts';
import { replyVersion } from '../ucp/payload.ts';
import { type Resource, readResource } from '../ucp/resource.ts';
import { unwrap } from '../ucp/unwrap.ts';
import { isVersion, type Version } from '../ucp/versions.ts';

/** A recorded call, read once for all the rules. */
export interface Reply extends RecordedCall {
  operation: Operation | undefined;
  outcome: Outcome;
  accepted: boolean;
  kind: ReplyKind | undefined;
  /** The version that it is judged by: its own if it names one that exists, else the negotiated one. */
  version: Version;
  /** What the call sent as its cart, checkout, booking or catalog query. */
  sent: JsonObject;
  /** The member that the store wrapped its reply in. `payload` and `body` are what was inside. */
  wrapper?: string;
  body: JsonObject;
  resource: Resource;
  issues: SchemaIssue[];
  exchange: Exchange | undefined;
  httpStatus: number | undefined;
}

/** A recording as the rules read it. */
export interface Artifacts {
  recording: Recording;
  version: Version;
  local: boolean;
  /** The capabilities that negotiation left in. */
  capabilities: ReadonlySet<string>;
  /** In an order that does not depend on timing. */
  replies: Reply[];
}

export function* readArtifacts(
  recording: Recording,
  store: NonNullable<Recording['store']>,
  probes: readonly Probe[],
): Sliced<Artifacts> {
  const { version, local } = store;
  const names = store.capabilities.filter(({ status }) => status !== 'excluded').map(({ name }) => name);
  const exchanges = new Map(recording.exchanges.map((exchange) => [exchange.id, exchange]));
  const order = ['journey', 'session', 'cleanup', ...probes.flatMap(({ id, steps }) => steps.map((s) => `${id}/${s}`))];
  const ranks = new Map([...new Set(order)].map((name, index) => [name, index]));
  const rank = ({ scenario, step }: RecordedCall): number =>
    ranks.get(`${scenario}/${step}`) ?? ranks.get(scenario) ?? -1;
  const calls = recording.calls.toSorted(
    (one, other) => rank(one) - rank(other) || one.transport.localeCompare(other.transport),
  );
  const replies = yield* mapSliced(calls, (recorded) => {
    const call = { ...recorded, ...unwrap(recorded.tool, recorded.payload) };
    const isCutOff = ['gone', 'throttled'].includes(obstacleAt(recording, call.transport, call)?.kind ?? '');
    const outcome = isCutOff ? 'unanswered' : outcomeOf(call, version);
    return readReply(call, outcome, version, names, exchanges.get(call.exchange_id ?? ''));
  });
  // What a store made of invalid input shows that input again, and is reported once, for having been taken.
  const sentInvalid = new Set(
    replies.filter(({ variation }) => variation === 'invalid').map(({ resource }) => resource.id),
  );
  const tainted = new Set(
    replies
      .filter(
        ({ variation, accepted, operation }) => variation === 'invalid' && accepted && operation?.action === 'create',
      )
      .map(({ resource }) => resource.id),
  );
  for (const reply of replies) {
    const isTainted =
      (reply.resource.id !== null && tainted.has(reply.resource.id)) ||
      (hasImpossibleLine(reply) && sentInvalid.has(reply.resource.id));
    if (isTainted && reply.scenario !== 'journey') reply.issues = [];
  }
  return { recording, version, local, capabilities: new Set(names), replies };
}

function readReply(
  call: RecordedCall,
  outcome: Outcome,
  negotiated: Version,
  extensions: string[],
  exchange: Exchange | undefined,
): Reply {
  const operation = operationFor(call.tool);
  const accepted = outcome === 'accepted';
  const own = replyVersion(call.payload);
  const expected = accepted ? kindOf(operation, call.tool) : undefined;
  const version = isVersion(own) && (!expected || isModelled(own, expected)) ? own : negotiated;
  const kind = outcome === 'declined' && isErrorOutcome(call.payload) ? 'error' : expected;
  const resource = readResource(call.payload);
  const body = asObject(call.payload);
  const issues = kind && isModelled(version, kind) ? validateReply(version, kind, body, extensions) : [];
  const wire = {
    sent: asObject(call.arguments[operation?.bodyKey ?? '']),
    exchange,
    httpStatus: exchange?.response?.status,
  };
  return { ...call, ...wire, operation, outcome, accepted, kind, version, body, resource, issues };
}

function kindOf(operation: Operation | undefined, tool: string): ReplyKind | undefined {
  if (operation?.tool !== tool || operation.subject === 'location' || operation.subject === 'ask') return undefined;
  if (operation.subject !== 'catalog') return operation.subject;
  return operation.action === 'search' || operation.action === 'lookup' ? operation.action : 'product';
}

export function hasImpossibleLine({ kind, resource }: Reply): boolean {
  const isImpossible = (quantity: number | null): boolean => quantity !== null && (quantity < 1 || quantity % 1 !== 0);
  return kind !== 'order' && (resource.lineItems ?? []).some(({ quantity }) => isImpossible(quantity));
}

/** The replies that are a resource of one of these kinds. */
export function ofKind({ replies }: Artifacts, ...kinds: ReplyKind[]): Reply[] {
  return replies.filter(({ kind }) => kind !== undefined && kinds.includes(kind));
}

export function errorsIn({ resource }: Reply): Reply['resource']['messages'] {
  return resource.messages.filter(({ type }) => type === 'error');
}

/** A store may say no with a protocol error, an error in place of the resource, or an error message inside it. */
export function saysNo(reply: Reply): boolean {
  return !reply.accepted || errorsIn(reply).length > 0;
}

/** Whether any of the store's messages is about this, going by its code and path. */
export function mentions({ resource }: Reply, subject: RegExp): boolean {
  return resource.messages.some(({ code, path }) => subject.test(`${code} ${path}`));
}

/** Whether the answer names this code anywhere, however the store wraps its errors. */
export function namesCode({ exchange }: Reply, code: string): boolean {
  return exchange?.response?.body.toLowerCase().includes(code) ?? false;
}

/** Why a call was turned down, for a message. */
export function reasonGiven({ failure, resource }: Reply): string {
  return clip(failure?.message ?? describeMessages(resource.messages), 300);
}
