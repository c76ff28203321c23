import type { ZodType } from 'zod';
import type { StoreContext } from '../context.ts';
import type { TestStore } from '../directory.ts';
import type { ProtocolError } from './errors.ts';
import type { Place } from './routes.ts';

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
  /** The current version first. */
  versions: readonly [string, ...string[]];
  capabilities: Capability[];
  /** What its embedded checkout can hand over to the host, if it has one. */
  delegations?: string[];
  /** Loaded on demand, since serving a profile or a page needs none of their schemas. */
  operations(): Promise<Operation[]>;
  page(request: Request, visit: StoreVisit): Promise<Response>;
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
