import { describe, expect, it } from 'vitest';
import { platformProfile } from '../../../workers/core/ucp/platform-profile.ts';
import { MAX_ENTRIES, memoryStorage } from '../../../workers/test-stores/storage.ts';
import { codesIn, type Loose, lines, readyCheckout, storeClient } from '../../support/store-client.ts';
import { startTestStore } from '../../support/test-store.ts';

const VERSION = '2026-08-25';
const checkout = readyCheckout();

function profileWith(...names: string[]) {
  const capabilities = Object.fromEntries(names.map((name) => [`dev.ucp.shopping.${name}`, [{ version: VERSION }]]));
  return async () => ({ ucp: { version: VERSION, capabilities } });
}

describe.each(['mcp', 'rest'] as const)('negotiation over %s', (transport) => {
  it.each([
    [400, 'invalid_profile_url', '', async () => undefined],
    [424, 'profile_unreachable', undefined, () => Promise.reject(new Error('gone'))],
    [422, 'profile_malformed', undefined, async () => null],
    [422, 'version_unsupported', undefined, async () => platformProfile('2026-01-11')],
  ])('answers %i %s', async (status, code, profile, readProfile) => {
    const reply = await storeClient({ transport, readProfile }).send('create_checkout', { checkout }, { profile });
    expect(reply).toMatchObject({ status, payload: { code }, ...(transport === 'mcp' && { rpcCode: -32001 }) });
  });

  it("speaks the version in the caller's profile", async () => {
    const { call } = storeClient({ transport, readProfile: async () => platformProfile('2026-04-08') });
    expect((await call('create_checkout', { checkout })).ucp.version).toBe('2026-04-08');
  });

  it('runs only what is shared, and hands over when it cannot ask for an address', async () => {
    const { call } = storeClient({ transport, readProfile: profileWith('checkout', 'order') });
    expect(codesIn(await call('create_cart', { cart: { line_items: [] } }))).toEqual(['capabilities_incompatible']);
    const reply = await call('create_checkout', { checkout });
    expect(Object.keys(reply.ucp.capabilities)).toEqual(['dev.ucp.shopping.checkout']);
    expect([reply.status, reply.discounts, reply.fulfillment]).toEqual(['requires_escalation', undefined, undefined]);
  });
});

it('fetches a profile on loopback once, and no other', async () => {
  const host = await startTestStore();
  const { send } = storeClient();
  const cart = { line_items: [] };
  for (const _ of [1, 2]) await send('create_cart', { cart }, { profile: `${host.url}/.well-known/ucp` });
  expect(host.requests).toHaveLength(1);
  expect((await send('create_cart', { cart }, { profile: `${host.url}/nothing` })).status).toBe(424);
  expect((await send('create_cart', { cart }, { profile: 'https://platform.invalid/profile' })).status).toBe(200);
  await host.close();
});

it('replays an idempotency key across transports, and refuses it for another request', async () => {
  const { send } = storeClient();
  const key = crypto.randomUUID();
  const first = await send('create_checkout', { checkout }, { key });
  expect(await send('create_checkout', { checkout }, { key, transport: 'rest' })).toEqual({
    status: 201,
    payload: first.payload,
  });
  const other = await send('create_checkout', { checkout: readyCheckout(lines('monstera-glazed')) }, { key });
  expect(other).toMatchObject({ status: 409, rpcCode: -32000 });
  expect((await send('cancel_checkout', { id: first.payload.id }, { key: '', transport: 'rest' })).status).toBe(400);
});

describe('MCP', () => {
  const { fetch, rpc } = storeClient();
  const post = (body: string, headers = {}) =>
    fetch('/mcp', {
      method: 'POST',
      body,
      headers: { 'content-type': 'application/json', accept: 'application/json', ...headers },
    });

  it('lets a client without meta browse, and nothing more', async () => {
    const search = await rpc('tools/call', { name: 'search_catalog', arguments: { catalog: { query: 'rose' } } });
    expect(JSON.parse(search.result.content[0].text)).toEqual(search.result.structuredContent);
    expect((await rpc('tools/call', { name: 'get_cart', arguments: { id: 'cart_1' } })).status).toBe(400);
  });

  it('serves a client that accepts only JSON', async () => {
    const reply: Loose = await (await post('{"jsonrpc":"2.0","id":1,"method":"tools/list"}')).json();
    expect(reply.result.tools).toHaveLength(15);
  });

  it('speaks 2026-07-28', async () => {
    const _meta = {
      'io.modelcontextprotocol/protocolVersion': '2026-07-28',
      'io.modelcontextprotocol/clientCapabilities': {},
    };
    const params = { name: 'search_shop_catalog', arguments: { query: 'peonies' }, _meta };
    const headers = { 'mcp-protocol-version': '2026-07-28', 'mcp-method': 'tools/call', 'mcp-name': params.name };
    const reply: Loose = await (
      await post(JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params }), headers)
    ).json();
    expect(reply.result).toMatchObject({
      resultType: 'complete',
      structuredContent: { products: [{ id: 'peonies' }] },
    });
  });

  it.each(['{', `"${'x'.repeat(200_000)}"`, '[]', '7'])('refuses a body that is no request (%#)', async (body) => {
    expect((await post(body)).status).toBe(400);
  });
});

it('lets the profile be cached and revalidated', async () => {
  const { fetch } = storeClient();
  const { headers } = await fetch('/.well-known/ucp');
  expect(headers.get('cache-control')).toBe('public, max-age=300');
  expect((await fetch('/.well-known/ucp', { headers: { 'if-none-match': String(headers.get('etag')) } })).status).toBe(
    304,
  );
});

it('drops the oldest entries of a full storage', () => {
  const storage = memoryStorage();
  for (let index = 0; index <= MAX_ENTRIES; index++) storage.put(`key-${index}`, index);
  expect([storage.get('key-0'), storage.get('key-1')]).toEqual([undefined, 1]);
});
