import { expect, test } from 'vitest';
import { sharedApp } from '../support/shared.ts';

const app = await sharedApp();

const domain = 'flower-shop.local';
const unset = { session_id: null, headers: null, timeout_ms: null };

test.each([
  ['/inspect/discover', { domain, manifest: null, ...unset }, 200],
  ['/inspect/tools', { domain, endpoint: null, transport: null, ...unset }, 200],
  [
    '/audits',
    { domain, only_rules: ['journey'], query: null, item_id: null, allow_purchase: null, payment: null, ...unset },
    202,
  ],
  ['/runs', { domain, task: 'Find roses', model: 'scripted', connection: null, max_turns: null, ...unset }, 202],
  ['/monitors', { domain, interval_minutes: 5, depth: null, webhook_url: null }, 201],
])('%s takes null for an optional field', async (path, input, status) => {
  expect(await app.api('POST', path, input)).toMatchObject({ status });
});

test("a null is dropped from our own fields at any depth, and never from a tool's arguments", async () => {
  const { body } = await app.api('POST', '/inspect/call', {
    domain,
    tool: 'search_catalog',
    arguments: { catalog: { query: 'rose', filters: null } },
    buyer_context: { currency: 'EUR', language: null },
    raw: null,
  });
  const sent = JSON.parse(body.exchanges.at(-1).request.body).params.arguments;
  expect(sent.catalog).toEqual({ query: 'rose', filters: null, context: { currency: 'EUR' } });

  const model = { provider: 'openai-compatible', name: 'any', base_url: null, api_key: null };
  const refused = await app.api('POST', '/runs', { domain, task: 'Find roses', model });
  expect(refused.body.errors).toEqual([
    { field: 'model.base_url', message: expect.stringContaining('needs an address') },
  ]);
});

test('null is still refused for a required field, and for one that does not exist', async () => {
  const { body } = await app.api('POST', '/inspect/call', { domain, tool: null, alow_purchase: null });
  expect(body.errors.map(({ field }) => field)).toEqual(['tool', 'alow_purchase']);
});

test('null clears what a change can clear', async () => {
  await app.api('PATCH', '/settings', { buyer_context: { currency: 'EUR' } });
  expect((await app.api('PATCH', '/settings', { buyer_context: null })).body.buyer_context).toEqual({});

  const input = { domain, interval_minutes: 5, webhook_url: `${app.url}/hook`, paused: true };
  const { id } = (await app.api('POST', '/monitors', input)).body;
  const { body } = await app.api('PATCH', `/monitors/${id}`, { webhook_url: null, interval_minutes: null });
  expect(body).toMatchObject({ webhook_url: null, interval_minutes: 5 });
});

test('a limit past the largest page gives that page, and the way to the rest', async () => {
  for (let made = 0; made < 201; made++) await app.api('POST', '/tokens', { name: 'ci', abilities: ['inspect'] });
  const first = (await app.api('GET', '/tokens?limit=100000')).body;
  expect(first.tokens).toHaveLength(200);
  expect((await app.api('GET', `/tokens?limit=100000&cursor=${first.next}`)).body.tokens).toHaveLength(1);

  const session = (await app.api('POST', '/sessions')).body;
  const monitor = (await app.api('POST', '/monitors', { domain, interval_minutes: 5 })).body;
  for (const path of [`/sessions/${session.id}/timeline`, `/monitors/${monitor.id}/results`]) {
    expect((await app.api('GET', `${path}?limit=100000`)).status).toBe(200);
  }
  expect((await app.api('GET', '/tokens?limit=0')).body.errors[0].field).toBe('limit');
});

test('a trailing slash names the same route, behind the same guard', async () => {
  expect((await app.api('POST', '/inspect/discover/', { domain })).body.ok).toBe(true);
  expect((await app.api('GET', '/sessions/', undefined, { token: '' })).status).toBe(401);
});
