import type { ProfileReader, StoreContext } from './context.ts';
import type { TestStore } from './directory.ts';
import { loopbackProfileReader, postToLoopback } from './loopback-profiles.ts';
import { serveTestStore } from './serve.ts';
import { memoryStorage } from './storage.ts';

export interface HostOptions {
  store: TestStore;
  /** By default the pages are on the origin that the request came to. */
  pagesUrl?: string;
  now?(): number;
  /** By default profiles on loopback are fetched, and all others accepted unread. */
  readProfile?: ProfileReader;
  /** By default they are posted to loopback, and nowhere else. */
  sendWebhook?: StoreContext['sendWebhook'];
}

/** A store for one visitor, with its state in memory. A network fault rejects with a `NetworkFault`. */
export function hostTestStore(options: HostOptions): (request: Request) => Promise<Response> {
  const {
    store,
    pagesUrl,
    now = Date.now,
    readProfile = loopbackProfileReader(),
    sendWebhook = postToLoopback,
  } = options;
  const storage = memoryStorage();
  return (request) => {
    const { origin } = new URL(request.url);
    return serveTestStore(store, request, {
      storage,
      origin,
      pagesUrl: pagesUrl ?? origin,
      now,
      readProfile,
      sendWebhook,
    });
  };
}
