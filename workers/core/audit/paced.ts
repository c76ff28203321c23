import { StoreCache } from '../cache.ts';
import type { HttpClient } from '../http/outbound.ts';
import { type OpenedClient, openClient, type Target } from '../inspect/connect.ts';
import type { RequestContext } from '../inspect/request-context.ts';
import { Interruption } from '../scenarios/interruption.ts';
import { Pacer, type RequestLimits } from '../scenarios/pacer.ts';
import type { StoreConnection } from '../transports/connection.ts';
import type { Store } from '../ucp/store.ts';

interface Paced extends OpenedClient {
  pacer: Pacer;
  connectTo(store: Store): StoreConnection;
}

/** Opens a client for a run of scenarios, whose every request is paced. Close the pacer when the run is over. */
export async function openPaced(
  target: Target,
  requestContext: RequestContext,
  limitsFor: (httpClient: HttpClient) => RequestLimits,
): Promise<Paced> {
  const interruption = new Interruption(requestContext.signal);
  const opened = await openClient(target, { ...requestContext, signal: interruption.signal });
  const pacer = new Pacer(opened.httpClient, interruption, limitsFor(opened.httpClient));
  const { httpClient } = pacer;
  // A run outlasts the shared cache's entries, and its MCP session should be nobody else's.
  const cache = new StoreCache(() => 0);
  const { scope } = requestContext;
  let endings = 0;
  const afterwards = {
    scope,
    // Not paced, since a store that throttles the DELETE has kept the run from nothing.
    openClient: async () => (pacer.remaining > endings++ ? opened.httpClient : undefined),
  };
  return {
    ...opened,
    httpClient,
    pacer,
    connectTo: (store) => ({ store, httpClient, cache, scope, advice: [], afterwards }),
  };
}
