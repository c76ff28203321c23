import type { Failure } from '../../contract/common.ts';
import type { Address } from './address.ts';
import type { HttpClient } from './outbound.ts';

export interface Signable {
  method: string;
  url: URL;
  headers: Record<string, string>;
  body?: string;
}

/** Gives the headers that sign a request. */
export type Signer = (request: Signable) => Promise<Record<string, string>>;

/** One thing kept for a store: a token, some headers, or the wish to sign. */
export interface Credential {
  /** Stays the same when a token is refreshed. */
  id: string;
  /** The only origins that may be shown it. Without them, those that the caller's own headers go to. */
  origins?: readonly string[];
  /** Narrows those origins further. */
  accepts?(url: URL): boolean;
  headers?: Record<string, string>;
  sign?: Signer;
  /** Set for a token from OAuth. A `spent` one is past renewing, and has no headers. With a `failure`, no call goes without it. */
  token?: { expiresAt: number | null; spent: boolean; failure?: Failure };
}

export interface CredentialSource {
  /** Asked on every visit, so it must be quick. */
  find(address: Address): Promise<Credential[]>;
  /** Looks afresh. A token in `stale` was refused or has run out; if it is still current, it is refreshed at `httpClient`. */
  renew(address: Address, stale: readonly Credential[], httpClient: HttpClient): Promise<Credential[]>;
}
