import { onTestFinished } from 'vitest';
import { type RunningStore, startTestStore } from './test-store.ts';

export const isOrder = (text: string) => /\/complete|"complete_checkout"/.test(text);

/** A flower shop that holds the requests that `holds` picks, until it is released. */
export async function heldStore(holds: (text: string) => boolean) {
  const [reached, release] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
  const store = await startTestStore({
    async onRequest(request) {
      if (!holds(request.url + (await request.clone().text()))) return;
      reached.resolve();
      await release.promise;
    },
  });
  onTestFinished(store.close);
  return { ...store, reached: reached.promise, release: release.resolve };
}

/** Of the carts and checkouts that any request has named, those that the store still has open. */
export async function openAt({ url, requests }: RunningStore) {
  const ids = [...new Set(JSON.stringify(requests).match(/\b(?:cart|chk)_[\w-]{8,}/g))];
  if (ids.length === 0) throw new Error('No request named a cart or a checkout.');
  const headers = { 'ucp-agent': 'profile="https://example.com/p"' };
  const read = async (id: string) =>
    (await fetch(`${url}/rest/${id.startsWith('cart') ? 'carts' : 'checkout-sessions'}/${id}`, { headers })).json();
  const held = await Promise.all(ids.map(read));
  return held.filter(({ id, status }) => id && status !== 'canceled' && status !== 'completed').map(({ id }) => id);
}
