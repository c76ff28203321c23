import type { ZodType } from 'zod';
import type { StoreContext } from '../context.ts';
import type { ListedTool, OrderEvent, Profile } from './documents.ts';
import type { ProtocolError } from './errors.ts';
import type { Place, Versions } from './routes.ts';

export type Json = Record<string, unknown>;

export interface Capability {
  name: string;
  /** Under `https://ucp.dev/VERSION/specification/` and `…/schemas/`. */
  spec: string;
  schema: string;
  extends?: string[];
}

/** What makes one store differ from another. The kit supplies the profile, negotiation, MCP and REST. */
export interface Merchant {
  title: string;
  service: 'shopping' | 'lodging';
  versions: Versions;
  capabilities: Capability[];
  /** What its embedded checkout can hand over to the host, if it has one. */
  delegations?: string[];
  /** Loaded on demand, since serving a profile or a page needs none of their schemas. */
  operations(): Promise<Operation[]>;
  page(request: Request, visit: StoreVisit): Promise<Response>;
  /** Answers every request in the kit's place, for a store with routes and errors of its own. */
  serve?(request: Request, visit: StoreVisit): Promise<Response>;
}

export type StoreName = 'flower-shop' | 'hotel' | 'shopify-like';

export interface TestStore {
  name: StoreName;
  domain: string;
  title: string;
  /** The id of the fault that is switched on. */
  fault: string | null;
  /** The failure code, problem or rule that the fault should raise. */
  expect: string | null;
  hooks: Hooks;
}

/** Where a fault can change what a store does. */
export interface Hooks {
  /** A listening socket cannot show it. */
  inProcessOnly?: boolean;
  /** No country is undeliverable. */
  shipsAnywhere?: boolean;
  /** Wraps every HTTP request. `visit.area` says whether it is for the profile, MCP, REST or a page. */
  http?(request: Request, next: (request?: Request) => Promise<Response>, visit: StoreVisit): Promise<Response>;
  /** Changes the profile in place. */
  profile?(profile: Profile, visit: StoreVisit): void | Promise<void>;
  /** Gives the tools to list. */
  tools?(tools: ListedTool[]): ListedTool[];
  /** Wraps every operation on either transport, negotiation and idempotency included. May throw a `ProtocolError`. */
  call?(call: Call, next: (call?: Call) => Promise<Json>): Promise<Json>;
  /** Changes an operation's payload in place. */
  reply?(payload: Json, call: Call): void;
  /** Makes one attempt at delivering a webhook, and gives the status that the store takes for the answer. */
  webhook?(
    event: OrderEvent,
    steps: { sign(event: OrderEvent): Promise<OrderEvent>; post(event: OrderEvent): Promise<number> },
  ): Promise<number>;
  /** Changes the MCP result around the payload in place. */
  toolResult?(result: Json, call: Call): void;
}

/** One HTTP request's surroundings. */
export interface StoreVisit extends StoreContext, Place {
  store: TestStore;
  merchant: Merchant;
  /** The origin of the platform whose signature the request has, or why that signature is no good. */
  signer?: string | ProtocolError;
  /** The request has a member's token, with the scope for what it asks. */
  isMember?: boolean;
}

/** What was agreed with a caller. Commerce code needs nothing else. */
export interface Dealing
  extends Pick<
    StoreVisit,
    'storage' | 'origin' | 'pagesUrl' | 'now' | 'lifetimeMs' | 'store' | 'sendWebhook' | 'signer' | 'isMember'
  > {
  version: string;
  capabilities: ReadonlySet<string>;
  /** The origin of the caller's profile, or null for a person on the store's own pages. */
  platform: string | null;
  /** From the caller's profile. */
  webhookUrl?: string;
}

export interface Operation<Input = unknown> {
  name: string;
  description: string;
  /** Absent for a tool that is not part of UCP, whose reply has no `ucp` member. */
  capability?: string;
  /** A `final` write cannot be undone, and so demands an idempotency key. */
  effect: 'read' | 'write' | 'final';
  /** Its replies name the payment handlers, as a checkout's must. */
  payable?: boolean;
  /** `body` names the argument that the request's body holds; `{id}` in the path is the `id` argument. */
  rest?: { method: 'GET' | 'POST' | 'PUT'; path: string; body?: string; status?: number };
  /** The arguments, less `meta`. */
  input: ZodType<Input>;
  /** The top-level members of a successful reply, with their JSON types. */
  output: Record<string, 'string' | 'object' | 'array'>;
  /** Throws a `Rejection` when there is no resource to answer with. */
  run(input: Input, dealing: Dealing): object;
}

/** Infers an operation's input from its schema. */
export function operation<Input>(definition: Operation<Input>): Operation {
  return definition;
}

/** One operation as it was asked for, in the same shape on either transport. */
export interface Call {
  tool: string;
  transport: 'mcp' | 'rest';
  /** Unchecked, and in the MCP shape. */
  args: Json;
  profileUrl: string | undefined;
  idempotencyKey: string | undefined;
  headers: Headers;
  visit: StoreVisit;
}

/** What a person on the store's own pages deals on: the current version, with everything active. */
export function inPerson(visit: StoreVisit): Dealing {
  const capabilities = new Set(visit.merchant.capabilities.map(({ name }) => name));
  return { ...visit, capabilities, platform: null };
}
