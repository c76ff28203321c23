import type { BuyerContext } from '../../contract/common.ts';
import type { FallbackMemory } from '../client/deliver.ts';
import type { OpenResources } from '../client/open-resources.ts';
import type { Environment } from '../environment.ts';
import type { JsonObject } from '../json.ts';
import type { BeforeWrite } from '../transports/connection.ts';
import type { Store } from '../ucp/store.ts';

/** Who is asking, and with what. The API, a session, a monitor and the command each make one. */
export interface RequestContext {
  env: Environment;
  /** The workspace or guest, and the session. Part of every cache key, so strangers never share an MCP session. */
  scope: string;
  /** The stored setting, under whatever the request itself says. */
  buyerContext?(): Promise<BuyerContext>;
  fallbacks?: FallbackMemory;
  /** Kept up to date with what calls open at the store. */
  open?: OpenResources;
  beforeWrite?: BeforeWrite;
  /** A session's. Gives the copy of our profile that has this store send its webhooks there. */
  nameInbox?(store: Store, keys: JsonObject[]): string;
  signal?: AbortSignal;
}
