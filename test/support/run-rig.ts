import { afterAll, beforeEach } from 'vitest';
import { calling, startModelServer } from './model-servers.ts';
import { runsOf } from './runs.ts';
import { sharedApp } from './shared.ts';
import { lines, paymentWith, readyCheckout } from './store-client.ts';
import { startTestStore } from './test-store.ts';

export const KEY = 'sk-test-abcdefghijklmnop-wxyz';
export const search = calling('search_catalog', { catalog: { query: 'rose' } });
export const createCart = calling('create_cart', { cart: { line_items: lines() } });
export const createCheckout = calling('create_checkout', { checkout: readyCheckout() });
export const complete = (request) => {
  const id = request.json.messages
    .map(({ content }) => /^\{.*"ready_for_complete"/.test(content) && JSON.parse(content).id)
    .find(Boolean);
  return calling('complete_checkout', { id, checkout: paymentWith('tok_visa') });
};

/** For one test file: an app, a pretend model, and the flower shop on a port, where it counts as a real store. */
export async function startRunRig() {
  const shop: { beforeAnswering?: (body: string) => unknown } = {};
  const onRequest = async (request: Request) => void (await shop.beforeAnswering?.(await request.clone().text()));
  const [app, model, store] = await Promise.all([sharedApp(), startModelServer(), startTestStore({ onRequest })]);
  afterAll(() => Promise.all([model.close(), store.close()]));
  beforeEach(() => {
    store.requests.length = 0;
    shop.beforeAnswering = undefined;
  });
  const received = (tool: string) => store.requests.filter(({ body }) => body.includes(`"name":"${tool}"`));
  return { app, model, store, shop, received, ...runsOf(() => app) };
}
