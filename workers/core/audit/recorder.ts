import type { Failure } from '../../contract/common.ts';
import type { Purpose, RecordedCall, Recording } from '../checks/recording.ts';
import { type Outcome, outcomeOf } from '../checks/reply/trail.ts';
import { asObject, isObject, type JsonObject } from '../json.ts';
import { MASK } from '../net/secrets.ts';
import { attempt } from '../transports/attempt.ts';
import type { Call, Link, Transport } from '../transports/link.ts';
import { operationOn, type ResourceKind } from '../ucp/operations.ts';
import { textsOf } from '../ucp/payload.ts';
import { type Resource, readResource } from '../ucp/resource.ts';
import type { OpenResources } from './open-resources.ts';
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

/** Makes the audit's calls, never falling back. It records each one, and knows what is open at the store. */
export class Recorder {
  readonly link: Link;
  readonly calls: RecordedCall[] = [];
  readonly omitted: Recording['omitted'] = {};
  readonly open: OpenResources;
  readonly #pacer: Pacer;
  readonly #onCall: (activity: string) => void;
  readonly #lost = { mcp: 0, rest: 0 };
  #bytes = 0;

  constructor(link: Link, pacer: Pacer, open: OpenResources, onCall: (activity: string) => void) {
    this.link = link;
    this.open = open;
    this.#pacer = pacer;
    this.#onCall = onCall;
  }

  /** The requests that may still be spent, with one kept back to cancel each thing that is open. */
  get spare(): number {
    return this.#pacer.remaining - this.open.all.filter(({ state }) => state !== 'kept').length;
  }

  stoppedFor(transport: Transport): string | null {
    return this.#pacer.stoppedFor(transport);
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
      this.stoppedFor(transport) ?? (this.#lost[transport] >= LOST_CALLS ? 'The store stopped answering.' : undefined);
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
    const sent = { tool, arguments: args, transport };
    const activity = `${tool} over ${transport.toUpperCase()}`;
    this.open.sending(sent);
    this.#onCall(activity);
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
    // A call that was held back is not the store's to answer for.
    if (seen.failure?.code === 'cancelled' && !made.fault?.mayHaveRun) this.calls.splice(this.calls.indexOf(record), 1);
    const uncertain = made.fault?.mayHaveRun === true && (outcome === 'unanswered' || outcome === 'crashed');
    this.open.answered(sent, { ...seen, uncertain });
    this.#onCall(activity);
    return { ...seen, outcome, resource: readResource(seen.payload), exchangeId: record.exchange_id };
  }

  async cancel(kind: ResourceKind, id: string | null): Promise<void> {
    const held = this.open.find(kind, id);
    if (held?.state !== 'open' || this.stoppedFor(held.transport)) return;
    await this.call('cleanup', held.transport, operationOn(kind, 'cancel')?.tool ?? '', { id });
  }

  /** What was opened over a transport that has since throttled us is canceled over the other. */
  async tidyUp(transports: readonly Transport[]): Promise<void> {
    this.#pacer.beginCleanUp();
    await this.open.cleanUp(async ({ tool, arguments: args, transport: own }) => {
      const transport = [own, ...transports].find((each) => !this.stoppedFor(each));
      if (transport) await this.call('cleanup', transport, tool, args);
    });
  }
}

export function carriageOf(result: JsonObject): RecordedCall['carried'] {
  const structured = Object.keys(asObject(result.structuredContent)).length > 0;
  return { structured, text: textsOf(result).some((text) => text.trimStart().startsWith('{')) };
}

function withoutCredentials(args: JsonObject): JsonObject {
  return JSON.parse(JSON.stringify(args, (key, value: unknown) => (key === 'credential' ? MASK : value)));
}
