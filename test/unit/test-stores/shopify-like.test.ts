import { expect, test } from 'vitest';
import { findTestStore } from '../../../workers/test-stores/directory.ts';
import { hostTestStore } from '../../../workers/test-stores/host.ts';
import { BUYER_IP, CLIENT } from '../../support/shopify-like.ts';

test('checkout is limited sooner than the cart, and a caller with no token sooner than one with', async () => {
  let now = 0;
  const shop = hostTestStore({ store: findTestStore('shopify-like.local'), now: () => now });
  const post = (path: string, body: object, headers = {}) =>
    shop(
      new Request(`https://shopify-like.local${path}`, {
        method: 'POST',
        headers: { 'content-type': 'application/json', ...headers },
        body: JSON.stringify(body),
      }),
    );
  const call = (name: string, headers = {}) =>
    post('/api/ucp/mcp', { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name } }, headers);
  async function allowed(name: string, headers = {}) {
    let count = 0;
    while (count < 1000 && (await call(name, headers)).status !== 429) count++;
    return count;
  }
  const { access_token } = await (
    await post('/auth/access_token', { ...CLIENT, grant_type: 'client_credentials' })
  ).json();
  const token = { authorization: `Bearer ${access_token}`, 'shopify-buyer-ip': BUYER_IP };
  expect([await allowed('get_checkout'), await allowed('get_cart'), await allowed('get_checkout', token)]).toEqual([
    300, 600, 600,
  ]);
  const refusal = await call('update_checkout');
  expect([refusal.headers.get('retry-after'), (await refusal.json()).error.code]).toEqual(['1', -32000]);
  now += 1000;
  expect(await allowed('get_checkout')).toBe(30);
});
