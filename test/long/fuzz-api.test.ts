import { afterAll, expect, test } from 'vitest';
import { startApp } from '../support/app.ts';
import { FUZZ_TIMEOUT, fuzz, garbleJson, garbleText, pick } from '../support/fuzz.ts';
import { soundProfile } from '../support/profiles.ts';
import { makeOneOfEach } from '../support/resources.ts';

const app = await startApp();
afterAll(() => app.stop());

const domain = 'flower-shop.local';
const cart = { line_items: [{ item: { id: 'sunflowers-classic' }, quantity: 1 }] };

/** Sound bodies to garble. The store is put back afterwards, so that no garbled address is ever contacted. */
const BODIES = {
  '/inspect/discover': { manifest: soundProfile() },
  '/inspect/tools': { domain, transport: 'rest', timeout_ms: 5000 },
  '/inspect/call': {
    domain,
    tool: 'create_cart',
    arguments: { cart, meta: {} },
    transport: 'rest',
    headers: { 'x-key': 'secret' },
    buyer_context: { currency: 'EUR' },
  },
  '/sessions': { title: 'A session' },
  '/sessions/{id}/embedded-messages': {
    url: 'https://flower-shop.local/c',
    direction: 'from_store',
    message: { method: 'ec.start', params: {} },
  },
  '/tokens': { name: 'ci', abilities: ['inspect'], expires_at: '2099-01-01T00:00:00Z' },
  '/settings': { buyer_context: { currency: 'EUR' } },
  '/monitors/{id}': { interval_minutes: 60, depth: 'health' },
  '/connections': { kind: 'header', domain: 'hotel.local', headers: { 'x-key': 'secret' } },
  '/runs/{id}/approvals/{approval_id}': { approve: true },
};

test('no path, query or body gives a 500', FUZZ_TIMEOUT, async () => {
  const ids = await makeOneOfEach(app.api, 'fuzz');
  const { paths } = (await app.api('GET', '/openapi.json')).body;
  const routes = Object.entries(paths)
    .flatMap(([path, methods]) =>
      Object.entries(methods).map(([method, route]) => ({
        ...route,
        method: method.toUpperCase(),
        path: path.replace('/api/v1', ''),
      })),
    )
    .filter(({ method, path }) => method === 'GET' || (method !== 'DELETE' && BODIES[path]));

  await fuzz(600, async (roll) => {
    const { method, path, parameters = [] } = pick(roll, routes);
    const odd = (text: string) => encodeURIComponent(garbleText(roll, text).toWellFormed());
    const filled = path.replace(/\{\w+\}/g, () => (roll(3) > 0 && ids[path.split('/')[1]]) || `x${odd('id')}`);
    const query = parameters
      .filter((each) => each.in === 'query' && roll(2) === 0)
      .map(({ name }) => `${name}=${odd(pick(roll, ['1', 'json', domain]))}`);
    const sound = method === 'GET' ? undefined : BODIES[path];
    const { endpoint: _endpoint, webhook_url: _webhook, ...garbled } = sound ? garbleJson(roll, sound) : {};
    const body = sound && {
      ...garbled,
      domain: sound.domain,
      ...(sound.domain && !sound.kind && roll(2) === 0 && { session_id: ids.sessions }),
    };
    const reply = await app.api(method, `${filled}?${query.join('&')}`, body);
    expect(reply.status, `${method} ${filled}?${query.join('&')} ${JSON.stringify(body)}`).toBeLessThan(500);
  });
});
