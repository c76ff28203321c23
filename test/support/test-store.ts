import { listenAsTestStore, type StoreServer, type StoreServerOptions } from '../../cli/node/store-server.ts';

interface ReceivedRequest {
  method: string;
  /** With the query string. */
  path: string;
  headers: Record<string, string>;
  body: string;
}

export interface RunningStore extends StoreServer {
  /** Every request so far, in order of arrival. Set its length to 0 to count afresh. */
  requests: ReceivedRequest[];
}

/** Starts a test store on a free loopback port: the clean flower shop, unless told otherwise. */
export async function startTestStore(options: Partial<StoreServerOptions> = {}): Promise<RunningStore> {
  const requests: ReceivedRequest[] = [];
  const server = await listenAsTestStore({
    name: 'flower-shop',
    ...options,
    async onRequest(request) {
      const { pathname, search } = new URL(request.url);
      const body = await request.clone().text();
      requests.push({
        method: request.method,
        path: pathname + search,
        headers: Object.fromEntries(request.headers),
        body,
      });
      await options.onRequest?.(request);
    },
  });
  return { ...server, requests };
}
