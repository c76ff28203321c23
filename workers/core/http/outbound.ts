import type { Exchange, Failure } from '../../contract/common.ts';
import type { Note } from '../../contract/discover.ts';

/** How one request's credentials differ from the visit's. */
export interface AuthOverride {
  /** `token` is the Authorization header, and `credentials` all that was given or stored. */
  omit?: 'credentials' | 'token' | 'signature';
  /** A Bearer token, in place of any other. */
  token?: string;
  /** Signs though nobody asked us to. The last two must not verify. */
  sign?: 'if-refused' | 'always' | 'other-request' | 'other-body';
}

export interface OutboundRequest {
  transport: 'manifest' | 'mcp' | 'rest' | 'oauth' | 'page' | 'webhook' | 'model';
  method: string;
  url: string;
  /** Lower-case names. The caller's own headers and credentials are added by the HTTP client. */
  headers?: Record<string, string>;
  body?: string;
  auth?: AuthOverride;
  /** Lowers the limit on the reply's size. */
  maxBytes?: number;
  /** Lowers the time allowed. */
  timeoutMs?: number;
  /** Places an order: it is repeated only for a 307 or 308, and its reply is read however busy we are. */
  placesOrder?: boolean;
  /** A redirect is the answer, and is not followed. */
  manualRedirect?: boolean;
  /** Given each piece of an event stream as it arrives; true ends the read, since a stream may stay open. */
  onEventText?(text: string): boolean;
}

export interface Answer {
  ok: true;
  /** Where the answer came from, after redirects. */
  url: string;
  redirects: { status: number; from: string; to: string }[];
  status: number;
  headers: Record<string, string>;
  /** The whole body, unmasked. */
  text: string;
  bytes: number;
  exchange: Exchange;
}

export interface NoAnswer {
  ok: false;
  failure: Failure;
  /** True only when the request provably never reached the store, or was refused for its credentials. */
  neverSent: boolean;
}

/** Any HTTP status is an `Answer`, except a bot wall, Cloudflare's made-up pages and a named `auth` failure. */
export type Delivery = Answer | NoAnswer;

/** The one way out, opened for one visit to one store. Every request and redirect hop leaves an exchange. */
export interface HttpClient {
  readonly exchanges: Exchange[];
  /** Flaws in how replies were encoded or signed, each once. They belong in the reply's `advice`. */
  readonly advice: Note[];
  /** Differs whenever the credentials do. For cache keys in memory only, since it holds them. */
  readonly credentialKey: string;
  /** Headers were given, or something is stored for this store. */
  readonly hasCredentials: boolean;
  /** The address typed is private, or resolves to a private one. */
  readonly local: boolean;
  readonly testStore: boolean;
  /** How long a store has to answer one request. */
  readonly timeoutMs: number;
  send(request: OutboundRequest): Promise<Delivery>;
  /** Lets the caller's credentials go to an endpoint that the store's profile declares. */
  trust(url: string): void;
  /** A copy of a reply with every secret that this HTTP client knows masked, echoes included. */
  mask<T>(value: T): T;
}
