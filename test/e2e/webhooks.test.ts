import { afterAll, expect, test } from 'vitest';
import { timelinePageSchema } from '../../workers/contract/timeline.ts';
import { startApp } from '../support/app.ts';
import { eventually } from '../support/eventually.ts';
import { ADDRESS, paymentWith, readyCheckout } from '../support/store-client.ts';
import { startTestStore } from '../support/test-store.ts';

// A local store is sent to the listener, and a built-in one to the Worker itself.
const app = await startApp({ CARTWRIGHT_PROFILE_LISTEN: '0' });
const shop = await startTestStore();
afterAll(() => Promise.all([app.stop(), shop.close()]));
const stores = [
  ['a built-in store', 'flower-shop.local'],
  ['a local store', shop.url],
];

async function buyInSession(domain: string) {
  const session_id = (await app.api('POST', '/sessions')).body.id;
  const call = async (tool: string, args: object) =>
    (await app.api('POST', '/inspect/call', { domain, session_id, tool, arguments: args, allow_purchase: true })).body;
  const { id } = (await call('create_checkout', { checkout: readyCheckout() })).payload;
  const { order } = (await call('complete_checkout', { id, checkout: paymentWith('tok_visa') })).payload;
  async function webhooks() {
    const { events } = timelinePageSchema.parse((await app.api('GET', `/sessions/${session_id}/timeline`)).body);
    return events.filter((event) => event.type === 'webhook');
  }
  await eventually(async () => expect(await webhooks()).not.toEqual([]));
  return { session_id, order, call, webhooks };
}

test.each(stores)("a session's timeline has the webhook of its own order at %s", async (_, domain) => {
  for (const { order, call, webhooks } of await Promise.all([buyInSession(domain), buyInSession(domain)])) {
    expect(await webhooks()).toMatchObject([{ seq: 3, order_id: order.id, signature: { status: 'verified' } }]);
    expect(await call('get_order', { id: order.id })).toMatchObject({ ok: true, payload: { id: order.id } });
  }
});

test('a forged webhook is marked, a share hides the address, and a deleted session takes no more', async () => {
  const { session_id, webhooks } = await buyInSession(shop.url);
  const { url, headers } = (await webhooks())[0].exchanges[0].request;
  const { 'content-length': _, host: __, connection: ___, ...signed } = headers;
  const post = async (to = url) => (await fetch(to, { method: 'POST', headers: signed, body: '{"id":"x"}' })).status;
  expect(await post()).toBe(200);
  await eventually(async () => expect(await webhooks()).toHaveLength(2));
  expect((await webhooks())[1].signature).toEqual({
    status: 'failed',
    problem: expect.stringContaining('Content-Digest'),
  });
  expect(await post(url.replace(/.{8}$/, '00000000'))).toBe(410);
  expect(await post(url.replace(/\w{96}$/, 'a'.repeat(96)))).toBe(410);

  const token = (await app.api('POST', `/sessions/${session_id}/share`)).body.url.split('/').at(-1);
  const shared = JSON.stringify((await app.api('GET', `/shares/${token}/timeline`)).body);
  expect(shared).toContain('"webhook"');
  expect(shared).not.toContain(ADDRESS.street_address);
  expect(shared).not.toContain(url.slice(-32));

  await app.api('DELETE', `/sessions/${session_id}`);
  expect(await post()).toBe(410);
});

test.each(stores)('an audit hears from %s', async (_, domain) => {
  const only_rules = ['order-matches', 'order-private', 'webhook-sent', 'webhook-signature', 'webhook-retry'];
  const { id } = (
    await app.api('POST', '/audits', { domain, sandbox: true, payment: { token: 'tok_visa' }, only_rules })
  ).body;
  const { body } = await app.api('GET', `/audits/${id}?wait=30`);
  expect(body.passed.map(({ rule }: { rule: string }) => rule)).toEqual(only_rules);
});
