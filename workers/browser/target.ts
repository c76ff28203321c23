import type { Reach } from '../core/net/guard.ts';

/** A page to open, as plain data that can be sent to the pool. */
export interface PageTarget {
  url: string;
  /** Every address of the same store starts with this: its origin, or its folder among the test stores. */
  site: string;
  merchant: string;
  /** No particular page was named, so a session's page will do wherever it is on the site. */
  anyPage: boolean;
  testStore: boolean;
  reach: Reach;
  /** No scheme was typed for a local store, so the other one is tried if this one is not spoken. */
  schemeGuessed: boolean;
  /** The caller's own. Sent to the site's origin and nowhere else. */
  headers: Record<string, string>;
}
