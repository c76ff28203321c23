import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { parseAddress } from '../../../workers/core/http/address.ts';
import { openHttpClient } from '../../../workers/core/http/client.ts';
import { discover } from '../../../workers/core/inspect/discover.ts';
import type { RequestContext } from '../../../workers/core/inspect/request-context.ts';
import { resolveStore } from '../../../workers/core/inspect/resolve.ts';
import { chooseProfile } from '../../../workers/core/ucp/platform-profile.ts';
import { testContext } from '../../support/environment.ts';
import { servedWell, soundProfile } from '../../support/profiles.ts';
import { startServer, type TestServer } from '../../support/server.ts';

const PROFILE = '/.well-known/ucp';
let server: TestServer;
let routes: Record<string, () => Response>;

beforeAll(async () => {
  server = await startServer(({ path }) => routes[path]?.() ?? new Response('Not found', { status: 404 }));
});
beforeEach(() => {
  server.requests.length = 0;
  routes = { [PROFILE]: () => servedWell(soundProfile(server.origin)) };
});
afterAll(() => server.close());

const visit = (path = '') => discover({ domain: server.origin + path }, testContext());
const flawed = (reply: Awaited<ReturnType<typeof discover>>) =>
  reply.health?.checks.filter(({ status }) => status === 'warn' || status === 'fail').map(({ id }) => id);

describe('discover', () => {
  test('grades a sound local store A from one request, whatever was pasted', async () => {
    for (const path of ['', '/products/rose?x=1', PROFILE]) {
      const reply = await visit(path);
      expect(reply).toMatchObject({ ok: true, domain: server.host, health: { score: 1 }, advice: [] });
      expect(reply.exchanges).toHaveLength(1);
    }
  });

  test.each(['/shop', '/shop/', '/shop/products/rose', `/shop${PROFILE}`])(
    'finds a shop in a subfolder from %s',
    async (path) => {
      routes = { [`/shop${PROFILE}`]: routes[PROFILE] };
      const reply = await visit(path);
      expect(reply.advice.map(({ code }) => code)).toEqual(['profile_in_subfolder']);
      expect(flawed(reply)).toEqual(['served-at-root']);
    },
  );

  test.each([
    [404, '<!doctype html><p>Oops', 'manifest_not_found', '404 page'],
    [200, '<!doctype html><p>Welcome', 'manifest_not_json', 'web page'],
    [200, '', 'manifest_not_json', 'empty'],
    [200, '{"ucp":"1.0"}', 'manifest_invalid', 'not an object'],
    [401, '', 'unauthorized', 'credentials'],
    [500, '', 'http_error', '500'],
    [429, '', 'http_error', 'limiting'],
    [502, '', 'http_error', 'proxy'],
    [503, '', 'http_error', 'unavailable'],
  ])('tells apart %i %j', async (status, body, code, words) => {
    routes[PROFILE] = () => new Response(body, { status });
    const { ok, failure, negotiation } = await visit();
    expect({ ok, failure }).toMatchObject({
      ok: false,
      failure: { layer: 'manifest', code, message: expect.stringContaining(words) },
    });
    expect(negotiation.steps.map((step) => step.status)).toEqual(['fail', 'skip', 'skip', 'skip', 'skip']);
  });

  test('holds how the file is served to its own version', async () => {
    const bare = (version: string) => () =>
      new Response(`\ufeff${JSON.stringify(soundProfile(server.origin, version))}`);
    routes[PROFILE] = () => Response.redirect(`${server.origin}/moved`, 301);
    routes['/moved'] = bare('2026-01-23');
    expect(flawed(await visit())).toEqual(['content-type', 'clean-json']);
    routes['/moved'] = bare('2026-08-25');
    const reply = await visit();
    expect(flawed(reply)).toEqual(['no-redirect', 'content-type', 'clean-json', 'cache-control', 'cache-validator']);
    expect(reply.advice.map(({ code }) => code)).toEqual(['profile_cors_missing']);
  });

  test('follows supported_versions to the newest profile that is what it claims', async () => {
    const newest = soundProfile('https://new.example.com', '2027-03-01');
    newest.ucp.supported_versions = { '2026-04-08': `${server.origin}/april`, '2026-08-25': `${server.origin}/august` };
    routes = {
      [PROFILE]: () => servedWell(newest),
      '/april': () => servedWell(soundProfile(server.origin, '2026-04-08')),
    };
    routes['/august'] = routes['/april'];
    expect(await visit()).toMatchObject({
      version: '2027-03-01',
      negotiation: { version: '2026-04-08', profile: { url: expect.stringContaining('2026-04-08') } },
      endpoints: [{ url: `${server.origin}/mcp` }],
    });
    delete routes['/april'];
    expect((await visit()).failure?.code).toBe('version_unsupported');
  });

  test('offers a relative endpoint, resolved, and does not use it', async () => {
    routes[PROFILE] = () => servedWell(soundProfile(''));
    expect(await visit()).toMatchObject({
      endpoints: [{ url: null, inspected: false }],
      offered_endpoints: [{ transport: 'mcp', url: `${server.origin}/mcp` }],
      health: { grade: 'F' },
    });
  });

  test.each(['', ' broken'])('keeps a private key out of the exchange%s', async (tail) => {
    routes[PROFILE] = () =>
      servedWell(JSON.stringify({ ...soundProfile(), keys: [{ kty: 'EC', d: 'SECRET' }] }) + tail);
    expect(JSON.stringify(await visit())).not.toContain('SECRET');
  });

  test('a public store may not name a development address', async () => {
    const reply = await discover(
      { domain: 'shop.example.com' },
      testContext({ publicHosts: { 'shop.example.com': server } }),
    );
    expect(flawed(reply)).toEqual(['endpoint-https', 'endpoint-public']);
  });
});

describe('resolveStore', () => {
  async function resolve(requestContext: RequestContext, headers?: Record<string, string>) {
    const address = parseAddress(server.origin, 'domain');
    const httpClient = await openHttpClient(requestContext.env, address, { headers });
    return { httpClient, ...(await resolveStore(address, httpClient, requestContext)) };
  }

  test('is warm after discovery, for the same caller and credentials only', async () => {
    const requestContext = testContext();
    await discover({ domain: `${server.origin}/products/rose` }, requestContext);
    expect((await resolve(requestContext)).httpClient.exchanges).toHaveLength(0);
    expect((await resolve({ ...requestContext, scope: 'another' })).httpClient.exchanges).toHaveLength(1);
    expect((await resolve(requestContext, { 'x-key': 'a-long-secret' })).httpClient.exchanges).toHaveLength(1);
  });

  test('forgets a store whose profile has gone', async () => {
    const requestContext = testContext();
    await resolve(requestContext);
    routes = {};
    await discover({ domain: server.origin }, requestContext);
    expect(await resolve(requestContext)).toMatchObject({ ok: false, failure: { code: 'manifest_not_found' } });
  });

  test('lets credentials go to a declared endpoint on another origin, cold or warm', async () => {
    const backend = await startServer(() => ({}));
    routes[PROFILE] = () => servedWell(soundProfile(backend.origin));
    const requestContext = testContext();
    for (const _ of ['cold', 'warm']) {
      const { httpClient } = await resolve(requestContext, { 'x-key': 'a-long-secret' });
      await httpClient.send({ transport: 'mcp', method: 'POST', url: `${backend.origin}/mcp`, body: '{}' });
    }
    await backend.close();
    expect(backend.requests.map(({ headers }) => headers['x-key'])).toEqual(['a-long-secret', 'a-long-secret']);
  });

  test('says no_endpoint, with what the profile seems to mean', async () => {
    routes[PROFILE] = () => servedWell(soundProfile(''));
    const message = expect.stringContaining(`${server.origin}/mcp`);
    expect(await resolve(testContext())).toMatchObject({ failure: { code: 'no_endpoint', message } });
  });
});

test('our profile is named at the first address that applies', async () => {
  const store = { local: false, testStore: false };
  const own = async () => 'https://own.example.com/{version}.json';
  const choices = await Promise.all([
    chooseProfile('2026-04-08', { configured: 'https://set.example.com/{version}', own }, store),
    chooseProfile('2026-04-08', { own }, store),
    chooseProfile('2026-01-23', { own: async () => undefined }, store),
  ]);
  expect(choices).toEqual([
    { source: 'setting', url: 'https://set.example.com/2026-04-08' },
    { source: 'own', url: 'https://own.example.com/2026-04-08.json' },
    { source: 'shopify', url: 'https://shopify.dev/ucp/agent-profiles/2026-04-08/valid-with-capabilities.json' },
  ]);
});
