import { request } from 'node:http';
import { describe, expect, onTestFinished, test } from 'vitest';
import { callReplySchema } from '../../workers/contract/call.ts';
import { discoverReplySchema } from '../../workers/contract/discover.ts';
import { toolsReplySchema } from '../../workers/contract/tools.ts';
import { startChangeableStore } from '../support/changeable-store.ts';
import { browserOf } from '../support/people.ts';
import { startServer } from '../support/server.ts';
import { sharedApp } from '../support/shared.ts';
import { startTestStore } from '../support/test-store.ts';

const app = await sharedApp();

const domain = 'flower-shop.local';
const search = { domain, tool: 'search_catalog', arguments: { catalog: { query: 'rose' } } };

async function postText(body: string, type = 'application/json') {
  const headers = { authorization: `Bearer ${app.token}`, 'content-type': type };
  const response = await fetch(`${app.url}/api/v1/inspect/discover`, { method: 'POST', headers, body });
  expect(response.headers.get('content-type')).toBe('application/problem+json');
  return response.json();
}

describe('inspecting', () => {
  test('discover, tools and call answer as the contract says', async () => {
    const found = discoverReplySchema.parse((await app.api('POST', '/inspect/discover', { domain })).body);
    expect(found).toMatchObject({ ok: true, test_store: true, health: { grade: 'A' } });
    const listed = toolsReplySchema.parse((await app.api('POST', '/inspect/tools', { domain })).body);
    expect(listed.tools.map(({ name }) => name)).toContain('search_catalog');
    const called = callReplySchema.parse((await app.api('POST', '/inspect/call', search)).body);
    expect(called.payload.products[0].title).toMatch(/rose/i);
    expect(called.exchanges).toHaveLength(1);
  });

  test("a store's failure is a 200, and a closed port is said to be closed", async () => {
    const gone = await startServer(() => ({}));
    await gone.close();
    const { status, body } = await app.api('POST', '/inspect/discover', { domain: gone.origin });
    expect(status).toBe(200);
    expect(body).toMatchObject({ ok: false, failure: { layer: 'network', code: 'connection_failed' } });
    expect(body.failure.message).toContain('ECONNREFUSED');
  });

  test.each([
    ['get_cart', 'The host is'],
    ['complete_checkout', 'ECONNREFUSED'],
  ])('a store that stops in a quick series of calls fails %s, and leaves no order in doubt', async (tool, words) => {
    const store = await startChangeableStore();
    const input = { domain: store.host, transport: 'mcp', arguments: { id: 'cart-1' }, allow_purchase: true };
    const call = async (name: string) => (await app.api('POST', '/inspect/call', { ...input, tool: name })).body;
    for (let count = 0; count < 3; count++) expect((await call('get_cart')).ok).toBe(true);
    await store.close();
    expect((await call(tool)).failure).toMatchObject({
      code: 'connection_failed',
      message: expect.stringContaining(words),
    });
    expect((await call(tool)).failure.message).toContain('ECONNREFUSED');
  });

  test('the stored buyer context reaches the store, under what the request says', async () => {
    await app.api('PATCH', '/settings', { buyer_context: { currency: 'EUR', language: 'fr' } });
    const { body } = await app.api('POST', '/inspect/call', { ...search, buyer_context: { language: 'de' } });
    await app.api('PATCH', '/settings', { buyer_context: {} });
    const sent = JSON.parse(body.exchanges.at(-1).request.body);
    expect(sent.params.arguments.catalog.context).toEqual({ currency: 'EUR', language: 'de' });
  });

  test('results are listed newest first, by any spelling of the domain, and read back without exchanges', async () => {
    // Results cannot be deleted, so this store has a name that no other test uses.
    const store = await startTestStore({ name: 'hotel' });
    onTestFinished(store.close);
    const { port } = new URL(store.url);
    const domain = `listed.localhost:${port}`;
    const ids = [];
    for (let count = 0; count < 3; count++)
      ids.unshift((await app.api('POST', '/inspect/discover', { domain })).body.result_id);
    const first = (await app.api('GET', `/results?domain=https://Listed.localhost:${port}/rooms&limit=2`)).body;
    const second = (await app.api('GET', `/results?domain=${domain}&cursor=${first.next}`)).body;
    expect([...first.results, ...second.results].map(({ id }) => id)).toEqual(ids);
    expect(second.next).toBeNull();
    const { body } = await app.api('GET', `/results/${ids[0]}`);
    expect(body).toMatchObject({ kind: 'discover', domain });
    expect(body.result.manifest.ucp).toBeDefined();
    expect(body.result.exchanges).toBeUndefined();
  });
});

describe("the caller's mistakes", () => {
  test('each bad field is named', async () => {
    const { status, body } = await app.api('POST', '/inspect/call', {
      domain,
      timeout_ms: 0,
      headers: { 'a b': 'c' },
      tol: 'x',
    });
    expect(status).toBe(400);
    expect(body.errors.map(({ field }) => field).sort()).toEqual(['headers.a b', 'timeout_ms', 'tol', 'tool']);
  });

  test.each([
    ['both targets', '/inspect/tools', { domain, endpoint: 'http://127.0.0.1:1/mcp' }],
    ['no target', '/inspect/tools', {}],
    ['no body', '/inspect/discover', undefined],
    ['no address', '/inspect/discover', { domain: 'not an address' }],
  ])('%s is a 400', async (_name, path, input) => {
    expect((await app.api('POST', path, input)).body).toMatchObject({ status: 400, code: 'invalid_request' });
  });

  test('a body that is broken, too deep, too large or not JSON says which', async () => {
    expect((await postText('{\n  "domain": }')).detail).toContain('line 2, column 13');
    expect((await postText(`{"manifest":${'{"a":'.repeat(5000)}1${'}'.repeat(5001)}`)).detail).toContain('128 levels');
    expect(await postText(JSON.stringify({ manifest: 'x'.repeat(1_100_000) }))).toMatchObject({ status: 413 });
    expect(await postText('domain=a', 'application/x-www-form-urlencoded')).toMatchObject({ status: 415 });
  });
});

describe('tokens', () => {
  const make = async (input: object, token = app.token) =>
    (await app.api('POST', '/tokens', { name: 'ci', ...input }, { token })).body;

  test('a token works within its abilities until it is revoked, and is never shown again', async () => {
    const { id, token } = await make({ abilities: ['inspect'] });
    expect((await app.api('GET', '/results', undefined, { token })).status).toBe(200);
    expect((await app.api('GET', '/tokens', undefined, { token })).status).toBe(403);
    const listed = async () => (await app.api('GET', '/tokens')).body.tokens.find((entry) => entry.id === id);
    await expect.poll(async () => (await listed()).last_used_at, { timeout: 30_000 }).toBeTypeOf('string');
    expect(JSON.stringify(await listed())).not.toContain(token);
    expect((await app.api('DELETE', `/tokens/${id}`)).status).toBe(204);
    expect((await app.api('GET', '/results', undefined, { token })).status).toBe(401);
  });

  test('a token stops at its expiry, which must lie ahead', async () => {
    expect((await make({ abilities: ['inspect'], expires_at: '2020-01-01T00:00:00Z' })).errors[0].field).toBe(
      'expires_at',
    );
    const { token } = await make({ abilities: ['inspect'], expires_at: new Date(Date.now() + 4000).toISOString() });
    expect(token).toBeTypeOf('string');
    await expect
      .poll(async () => (await app.api('GET', '/results', undefined, { token })).status, { timeout: 15_000 })
      .toBe(401);
  });

  test('a token cannot make a stronger one', async () => {
    const { token } = await make({ abilities: ['manage'] });
    expect(await make({ abilities: ['inspect'] }, token)).toMatchObject({ status: 403, code: 'ability_missing' });
  });
});

describe('local mode', () => {
  test("the UI's cookie is the owner's, and no other site can get or use it", async () => {
    const browser = browserOf(app);
    const otherPort = { origin: 'http://localhost:3000' };
    expect((await browser.api('POST', '/me/session', undefined, otherPort)).status).toBe(403);
    expect((await browser.api('GET', '/tokens')).status).toBe(401);
    expect(await browser.me()).toMatchObject({ mode: 'local', guest: false });
    expect((await browser.api('GET', '/tokens')).status).toBe(200);
    expect((await browser.api('POST', '/inspect/discover', { domain }, otherPort)).status).toBe(403);
    expect((await browser.auth('sign-up/email')).status).toBe(404);
  });

  test.each([
    ['rebound.example.com', 403],
    ['stores.localhost', 404],
    ['127.0.0.1', 200],
  ])('the API asked as %s answers %i', async (name, expected) => {
    const { port } = new URL(app.url);
    const status = await new Promise((resolve) => {
      const options = { host: '127.0.0.1', port, path: '/api/v1/status', headers: { host: `${name}:${port}` } };
      request(options, (response) => resolve(response.resume().statusCode)).end();
    });
    expect(status).toBe(expected);
  });
});
