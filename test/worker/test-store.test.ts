import { runDurableObjectAlarm } from 'cloudflare:test';
import { env, exports } from 'cloudflare:workers';
import { expect, it } from 'vitest';
import { workspaceCaller } from '../../workers/runtime/caller.ts';
import { testStoresFor, visitorIdOf } from '../../workers/runtime/test-stores.ts';
import { MAX_ENTRIES } from '../../workers/test-stores/storage.ts';
import { type Loose, lines, paymentWith, readyCheckout } from '../support/store-client.ts';

function send(workspace: string, url: string, body?: object, profile = 'http://localhost/profiles/2026-08-25.json') {
  const headers = { 'ucp-agent': `profile="${profile}"`, 'idempotency-key': crypto.randomUUID() };
  const init = {
    method: body ? 'POST' : 'GET',
    headers,
    body: JSON.stringify(body),
    signal: new AbortController().signal,
    local: false,
  };
  return testStoresFor(env, workspaceCaller(workspace)).send(url, init);
}

async function rest(workspace: string, path: string, body?: object, profile?: string): Promise<Loose> {
  const reply = await send(workspace, `https://flower-shop.local/rest${path}`, body, profile);
  return new Response(reply.body as ReadableStream).json();
}

it("keeps one visitor's purchases off another's shelves", async () => {
  const allPeonies = readyCheckout(lines('peonies-standard', 3));
  const { id } = await rest('first', '/checkout-sessions', allPeonies);
  expect((await rest('first', `/checkout-sessions/${id}/complete`, paymentWith('tok_visa'))).status).toBe('completed');
  expect((await rest('first', '/checkout-sessions', allPeonies)).messages[0].code).toBe('out_of_stock');
  expect((await rest('second', '/checkout-sessions', allPeonies)).status).toBe('ready_for_complete');
  expect((await rest('second', `/checkout-sessions/${id}`)).messages[0].code).toBe('not_found');
});

it('forgets an idle visitor, and serves them again afterwards', async () => {
  const { id } = await rest('idle', '/carts', { line_items: lines() });
  expect(await runDurableObjectAlarm(env.TEST_STORES.get(visitorIdOf(env, workspaceCaller('idle'))))).toBe(true);
  expect((await rest('idle', `/carts/${id}`)).messages[0].code).toBe('not_found');
  expect((await rest('idle', '/carts', { line_items: lines() })).id).toMatch(/^cart_/);
});

it("drops a busy visitor's oldest writes", async () => {
  const first = await rest('busy', '/carts', { line_items: [] });
  let last = first;
  // Each cart is two writes: itself, and its idempotency key.
  for (let writes = 0; writes < MAX_ENTRIES; writes += 2) last = await rest('busy', '/carts', { line_items: [] });
  expect([(await rest('busy', `/carts/${first.id}`)).id, (await rest('busy', `/carts/${last.id}`)).id]).toEqual([
    undefined,
    last.id,
  ]);
});

it('reads our own profiles without a request', async () => {
  const older = await rest('reader', '/carts', { line_items: [] }, 'http://localhost/profiles/2026-04-08.json');
  expect(older.ucp.version).toBe('2026-04-08');
  expect((await rest('reader', '/carts', { line_items: [] }, 'http://localhost/profiles/none.json')).code).toBe(
    'profile_unreachable',
  );
});

it('carries a network fault out of the object', async () => {
  await expect(send('faults', 'https://dns-failed.flower-shop.local/')).rejects.toMatchObject({ code: 'ENOTFOUND' });
});

it("serves pages on the stores' origin, and nothing else there", async () => {
  const { products } = await rest('pages', '/catalog/search', { query: 'peonies' });
  const image: string = products[0].media[0].url;
  expect((await exports.default.fetch(image)).headers.get('content-type')).toBe('image/svg+xml');
  const base = image.replace(/\/images.*/, '');
  expect(await (await exports.default.fetch(`${base}/`)).text()).toContain('/assets/tools.js"></script>');
  const forged = image.replace(/[0-9a-f]{64}/, 'a'.repeat(64));
  for (const url of [
    `${base}/.well-known/ucp`,
    `${base}/mcp`,
    forged,
    'http://stores.localhost/',
    'http://stores.localhost/api/v1/status',
  ]) {
    expect((await exports.default.fetch(url)).status, url).toBe(404);
  }
});

it('lists the stores', async () => {
  const { stores }: Loose = await (await exports.default.fetch('http://localhost/api/v1/test-stores')).json();
  expect(stores).toContainEqual({ domain: 'hotel.local', title: 'Hotel', fault: null, expect: null });
  expect(stores).toContainEqual(
    expect.objectContaining({ domain: 'internal-error.flower-shop.local', expect: 'internal_error' }),
  );
});
