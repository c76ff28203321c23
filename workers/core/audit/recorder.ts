import type { AuditReport } from '../../contract/audits.ts';
import type { Failure } from '../../contract/common.ts';
import type { Purpose, RecordedCall, Recording } from '../checks/recording.ts';
import { type Outcome, outcomeOf } from '../checks/reply/trail.ts';
import { asObject, isObject, type JsonObject } from '../json.ts';
import { MASK } from '../net/secrets.ts';
import { attempt } from '../transports/attempt.ts';
import type { Call, Link, Transport } from '../transports/link.ts';
import { operationFor, operationOn, type ResourceKind } from '../ucp/operations.ts';
import { textsOf } from '../ucp/payload.ts';
import { isTerminal, type Resource, readResource } from '../ucp/resource.ts';
import type { Pacer } from './pacer.ts';

/** The payloads that one recording keeps, as JSON text. */
const PAYLOAD_BUDGET = 8 * 1024 * 1024;
/** After this many calls go unanswered, a transport is probed no further. */
const LOST_CALLS = 2;

export interface Heard {
  outcome: Outcome;
  failure: Failure | null;
  payload: unknown;
  resource: Resource;
  exchangeId: string | null;
}

export type CallOptions = Pick<Call, 'profileUrl' | 'idempotencyKey' | 'rpcId' | 'requestId'>;

interface Opened {
  kind: ResourceKind;
  id: string;
  transport: Transport;
}

/** Makes the audit's calls, never falling back. It records each one, and knows what is open at the store. */
export class Recorder {
  readonly link: Link;
  readonly calls: RecordedCall[] = [];
  readonly omitted: Recording['omitted'] = {};
  readonly #pacer: Pacer;
  readonly #onCall: (activity: string) => void;
  readonly #open = new Map<string, Opened>();
  readonly #left: AuditReport['left_behind'] = [];
  readonly #lost = { mcp: 0, rest: 0 };
  #bytes = 0;

  constructor(link: Link, pacer: Pacer, onCall: (activity: string) => void) {
    this.link = link;
    this.#pacer = pacer;
    this.#onCall = onCall;
  }

  /** The requests that may still be spent, with one kept back to cancel each thing that is open. */
  get spare(): number {
    return this.#pacer.remaining - this.#open.size;
  }

  get stopped(): string | null {
    return this.#pacer.stopped;
  }

  omit(reason: string, ...purposes: Purpose[]): void {
    for (const purpose of purposes) this.omitted[purpose] ??= reason;
  }

  /** Undefined when the probe was not sent, or its reply shows nothing to build on. */
  async probe(
    purpose: Purpose,
    transport: Transport,
    tool: string,
    args: JsonObject,
    options?: CallOptions,
  ): Promise<Heard | undefined> {
    const reason =
      this.#pacer.stopped ?? (this.#lost[transport] >= LOST_CALLS ? 'The store stopped answering.' : undefined);
    if (reason || this.spare < 2) return void this.omit(reason ?? 'The audit had no requests to spare.', purpose);
    const heard = await this.call(purpose, transport, tool, args, options);
    return heard.outcome === 'unanswered' ? undefined : heard;
  }

  async call(
    purpose: Purpose,
    transport: Transport,
    tool: string,
    args: JsonObject,
    options: CallOptions = {},
  ): Promise<Heard> {
    const { door, store } = this.link;
    const record: RecordedCall = {
      purpose,
      transport,
      tool,
      arguments: withoutCredentials(args),
      failure: null,
      payload: null,
      exchange_id: null,
    };
    this.calls.push(record);
    this.#onCall(`${tool} over ${transport.toUpperCase()}`);
    const made = await attempt(this.link, transport, { tool, arguments: args, ...options });
    const seen = { failure: made.fault?.failure ?? null, payload: made.payload ?? null };
    const outcome = outcomeOf({ ...record, ...seen }, store.version);
    const size = JSON.stringify(seen.payload).length;
    const fits = this.#bytes + size <= PAYLOAD_BUDGET;
    if (fits) this.#bytes += size;
    Object.assign(record, door.mask({ ...record, ...seen, ...(!fits && { payload: null, cut: true }) }), {
      exchange_id: made.exchange?.id ?? null,
      ...(transport === 'mcp' && isObject(made.result) && { carried: carriageOf(made.result) }),
    });
    if (seen.failure?.layer === 'network') this.#lost[transport]++;
    const heard = { ...seen, outcome, resource: readResource(seen.payload), exchangeId: record.exchange_id };
    this.#track(record, args, heard);
    return heard;
  }

  #track({ tool, transport }: RecordedCall, args: JsonObject, { outcome, resource, failure }: Heard): void {
    const { subject: kind, action } = operationFor(tool) ?? {};
    if (kind !== 'cart' && kind !== 'checkout' && kind !== 'booking') return;
    const id = typeof args.id === 'string' ? args.id : resource.id;
    if (id === null) return;
    const key = `${kind} ${id}`;
    const isNew = action === 'create' || (action === 'update' && args.id === undefined);
    if (isNew && outcome === 'accepted') this.#open.set(key, { kind, id, transport });
    const isGone = failure?.status === 404 || resource.messages.some(({ code }) => code === 'not_found');
    const wasCanceled = action === 'cancel' && (isGone || (kind === 'cart' && outcome === 'accepted'));
    if (wasCanceled || isTerminal(resource.status)) this.#open.delete(key);
    else if (action === 'cancel' && this.#open.delete(key)) this.#left.push({ kind, id });
    const order = resource.status === 'completed' ? (resource.order?.id ?? id) : undefined;
    if (order && !this.#left.some((left) => left.id === order)) this.#left.push({ kind: 'order', id: order });
  }

  /** Leaves a checkout alone from now on: it may have become an order. */
  abandon(kind: ResourceKind, id: string): void {
    if (this.#open.delete(`${kind} ${id}`)) this.#left.push({ kind, id });
  }

  async cancel(kind: ResourceKind, id: string | null): Promise<void> {
    const opened = this.#open.get(`${kind} ${id}`);
    if (!opened || this.#pacer.stopped) return;
    await this.call('cleanup', opened.transport, operationOn(kind, 'cancel')?.tool ?? '', { id });
  }

  /** Cancels whatever is still open, checkouts before the carts they came from, and says what the store is left with. */
  async tidyUp(): Promise<AuditReport['left_behind']> {
    for (const carts of [false, true]) {
      const due = [...this.#open.values()].filter(({ kind }) => (kind === 'cart') === carts);
      await Promise.all(due.map(({ kind, id }) => this.cancel(kind, id)));
    }
    return this.link.door.mask([...this.#left, ...[...this.#open.values()].map(({ kind, id }) => ({ kind, id }))]);
  }
}

export function carriageOf(result: JsonObject): RecordedCall['carried'] {
  const structured = Object.keys(asObject(result.structuredContent)).length > 0;
  return { structured, text: textsOf(result).some((text) => text.trimStart().startsWith('{')) };
}

function withoutCredentials(args: JsonObject): JsonObject {
  return JSON.parse(JSON.stringify(args, (key, value: unknown) => (key === 'credential' ? MASK : value)));
}
