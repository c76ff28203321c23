import { RequestError } from '../core/request-error.ts';
import type { Bindings } from './bindings.ts';

/**
 * Keeps the launcher from stopping between the moment that `work` calls `beforeWrite` and its end. Once the launcher
 * is stopping, `beforeWrite` refuses instead. Work that only reads never calls it, and costs nothing.
 */
export async function delayingStop<T>(
  { LAUNCHER }: Bindings,
  work: (beforeWrite: () => Promise<undefined>) => Promise<T>,
): Promise<T> {
  let url: string | undefined;
  try {
    return await work(async () => {
      if (!LAUNCHER || url) return;
      url = `http://launcher/in-flight?id=${crypto.randomUUID()}`;
      if ((await LAUNCHER.fetch(url, { method: 'PUT' })).ok) return;
      throw new RequestError(503, 'stopping', 'Cartwright is stopping, so the call was not sent.', { retryAfter: 5 });
    });
  } finally {
    // The store's answer matters more than this, and the launcher gives up waiting by itself.
    if (url) await LAUNCHER?.fetch(url, { method: 'DELETE' }).catch(() => undefined);
  }
}
