import type { Storage } from './storage.ts';

/** A caller's profile as JSON (null when it is not JSON), or undefined to accept it unread. Throws when unreachable. */
export type ProfileReader = (url: string, options?: { fresh: boolean }) => Promise<unknown>;

/** What a store needs from the runtime around it. */
export interface StoreContext {
  storage: Storage;
  /** Where the profile and the endpoints are, such as `https://flower-shop.local` or `http://127.0.0.1:3000`. */
  origin: string;
  /** The base address of the pages and images that people open, with no slash at its end. */
  pagesUrl: string;
  /** The request came to the pages' own origin, which serves no profile and no endpoint. */
  pagesOnly?: boolean;
  now(): number;
  readProfile: ProfileReader;
  /** Delivers a webhook and gives the status of the answer. The runtime decides which addresses it will post to. */
  sendWebhook?(request: Request): Promise<number>;
  /** How long carts, checkouts and bookings last, in place of the store's own times. */
  lifetimeMs?: number;
}
