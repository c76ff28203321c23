import type { AuditInput } from '../../contract/audits.ts';
import type { Failure } from '../../contract/common.ts';
import type { EmbeddedOffer } from '../embedded/offer.ts';
import type { Webhook } from '../environment.ts';
import type { AuthOverride, Delivery, OutboundRequest } from '../http/outbound.ts';
import type { JsonObject } from '../json.ts';
import type { Call, Transport } from '../transports/connection.ts';
import type { Product } from '../ucp/products.ts';
import type { Profile } from '../ucp/profile/read.ts';
import type { Resource } from '../ucp/resource.ts';
import type { Store } from '../ucp/store.ts';
import type { Outcome } from './outcome.ts';

/** No store has this id, and it cannot be mistaken for another buyer's. */
export const MADE_UP_ID = 'cartwright-no-such-id';

/** What came of a call, unmasked. One that was not sent is `unanswered`. */
export interface CallResult {
  outcome: Outcome;
  accepted: boolean;
  transport: Transport;
  failure: Failure | null;
  result: unknown;
  payload: unknown;
  resource: Resource;
  exchangeId: string | null;
}

export interface CallOptions
  extends Pick<Call, 'profileUrl' | 'idempotencyKey' | 'rpcId' | 'requestId' | 'buyerContext' | 'raw'> {
  /** In place of the scenario's own. Only `auto` falls back. */
  transport?: Transport | 'auto';
  /** The call names something that does not exist or is not allowed, so the store should refuse it. */
  invalid?: true;
  auth?: AuthOverride;
  /** What progress shows, in place of the tool's name. */
  activity?: string;
  /** For a reply that is one of thousands: what the recording keeps in its place. Undefined keeps the reply. */
  keep?(payload: unknown): JsonObject | undefined;
}

/** The steps that a scenario can take. Each is recorded under its name. */
export interface Steps<Step extends string = string> {
  transport: Transport;
  call(step: Step, tool: string, args: JsonObject, options?: CallOptions): Promise<CallResult>;
  /** A plain request, such as for a link that a buyer would follow. Undefined when it was not sent. */
  http(
    step: Step,
    request: Omit<OutboundRequest, 'transport'> & { transport?: 'oauth' },
  ): Promise<Delivery | undefined>;
  /** Waits for the next webhook that matches. Undefined when none came, or none can reach us. */
  webhook(step: Step, match: (webhook: Webhook) => boolean, timeoutMs: number): Promise<Webhook | undefined>;
  /** Frames an embedded checkout in the browser. */
  handshake(step: Step, offer: EmbeddedOffer): Promise<void>;
  /** Says why these steps are not taken, for the rules that need them. */
  skip(reason: string, ...steps: Step[]): void;
}

/** What the person who asked for the audit has said or allowed. */
export interface AuditOptions {
  /** Probes may place orders: the caller said `sandbox`, or it is a built-in test store. */
  sandbox: boolean;
  /** The store is on this machine or its network, or is built in. */
  local: boolean;
  testStore: boolean;
  hasBrowser: boolean;
  /** The `payment` to complete with, and one that should be declined. */
  payment?: JsonObject;
  declinedPayment?: JsonObject;
  /** A client that the store's authorization server knows. */
  oauthClient?: AuditInput['oauth_client'];
  discountCodes: readonly string[];
  deep: boolean;
  seed: number;
}

/** What the journey found out over one transport. Probes reuse it, so that they ask only what is known to work. */
export interface Fixtures {
  transport: Transport;
  store: Store;
  profile: Profile | undefined;
  options: AuditOptions;
  /** Whether a capability is active. */
  has(capability: string): boolean;
  /** The store fetches our platform profile from us, so we can serve it others. */
  servesProfiles: boolean;
  /** A search that found something, and what it found. */
  search?: JsonObject;
  products: Product[];
  /** The item that went into the basket. */
  itemId?: string;
  hasCart: boolean;
  /** The checkout or booking: the request that opened it, and its last state. */
  session?: { kind: 'checkout' | 'booking'; opening: JsonObject; last: Resource };
}

export type ProbeContext<Step extends string> = Fixtures & Steps<Step>;

/** Requests that follow one another to show how a store behaves. Probes run side by side, once for each transport. */
export interface Probe<Step extends string = string> {
  id: string;
  /** From 0 to 100. When requests are short, the higher goes first. */
  priority: number;
  /** A name for each request that it may send. That many are kept for it. */
  steps: readonly Step[];
  /** How many requests to keep for it, if it takes a step more than once. */
  requests?: number;
  /** What it shows cannot differ between transports, so it runs over one only. */
  once?: true;
  /** Why it cannot run at this store. */
  skipIf?(fixtures: Fixtures): string | false | undefined;
  run(context: ProbeContext<Step>): Promise<unknown>;
}

export function defineProbe<const Step extends string>(probe: Probe<Step>): Probe<Step> {
  return probe;
}
