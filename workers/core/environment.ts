import type { Failure } from '../contract/common.ts';
import type { StoreCache } from './cache.ts';
import type { CredentialSource, Signer } from './http/credentials.ts';

export type Mode = 'local' | 'hosted';

export interface SendInit {
  method: string;
  headers: Record<string, string>;
  body?: string;
  signal: AbortSignal;
  /** The store is local, so the relaxed certificate settings may apply. */
  local: boolean;
  /** If this one fails, it matters whether it was ever sent. */
  placesOrder?: boolean;
}

/** The part of a `Response` that the HTTP client reads. The body is already decompressed. */
export interface SendResult {
  status: number;
  headers: Iterable<[string, string]>;
  body: AsyncIterable<Uint8Array> | null;
  /** Such as TLSv1.3, where the runtime can see it. */
  tls?: string;
}

/** Makes one HTTP request, following no redirect and using no cache. */
export type Send = (url: string, init: SendInit) => Promise<SendResult>;

/** Where stores can fetch our platform profile. Each address has `{version}` in place of the version. */
export interface ProfileAddresses {
  /** The operator's public copy, which wins over the others. */
  configured?: string;
  /** Our own address, if a store of this kind can reach it. The command starts listening when first asked. */
  own(store: { local: boolean; testStore: boolean }): Promise<string | undefined>;
}

/** Everything the core needs from the runtime around it, so that it runs unchanged in workerd and in Node. */
export interface Environment {
  mode: Mode;
  send: Send;
  /** A name's IP addresses. Absent in a deployed Worker, which cannot reach private addresses anyway. */
  resolve?(hostname: string): Promise<string[]>;
  now(): number;
  /** The built-in stores, answered in process. */
  testStores: {
    has(hostname: string): Promise<boolean>;
    send: Send;
    /** Another copy of them, with full shelves. */
    anew?(): Environment['testStores'];
  };
  profiles: ProfileAddresses;
  cache: StoreCache;
  /** What is kept for stores that want credentials. The HTTP client applies it to every request. */
  credentials?: CredentialSource;
  /** Signs with the key in our own profile, for a store that wants an order read to be authenticated. */
  sign?: Signer;
  /** Opens an inbox for one audit or session. Undefined unless we serve the profile at this address ourselves. */
  openInbox?(profileUrl: string, options: InboxOptions): WebhookInbox | undefined;
  /** Frames a checkout in a browser. Gives what went wrong in the handshake, null for nothing, or why it was not tried. */
  shakeHands?(checkout: { url: string; version: string }): Promise<Failure | null | string>;
  /** Called before each request leaves for a host. Throws a `RequestError` when that host has had too many. */
  admit?(hostname: string): Promise<void>;
}

/** A request that a store sent to us. */
export interface Webhook {
  /** The address that our profile named, which is what a signature covers. */
  url: string;
  headers: Record<string, string>;
  body: string;
  /** What we answered. */
  status: number;
  /** Set once it has been checked against the store's keys. */
  signature?: { status: 'verified' | 'missing' | 'failed'; problem?: string };
}

export interface InboxOptions {
  /** How many orders have their first webhook answered with HTTP 500, to see it retried. */
  failFirst: number;
}

export interface WebhookInbox {
  /** The copy of our profile that names this inbox as its `webhook_url`. */
  profileUrl: string;
  /** The first that matches and was not taken before, which may already have come. */
  next(match: (webhook: Webhook) => boolean, timeoutMs: number, signal?: AbortSignal): Promise<Webhook | undefined>;
  close(): void;
}
