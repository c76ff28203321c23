import { afterAll, describe, expect, test } from 'vitest';
import { probe } from '../../../workers/monitors/probe.ts';
import { testContext } from '../../support/environment.ts';
import { rpcError, type Script, startScriptedStore } from '../../support/scripted-store.ts';
import { startServer } from '../../support/server.ts';

const store = await startScriptedStore();
afterAll(store.close);

const check = (domain: string, more: object = {}, depth: 'health' | 'tools' | 'audit' = 'health') =>
  probe(depth, { domain, requestContext: testContext(), ...more });

function checkPlaying(script: Script, more: object = {}) {
  store.play(script);
  return check(store.origin, more);
}

describe('at the default depth', () => {
  test.each(['flower-shop.local', 'hotel.local'])('%s is up, with nothing to report', async (domain) => {
    const { failure, note, reason, grade, snapshot } = await check(domain);
    expect([failure, note, reason, grade]).toEqual([undefined, undefined, undefined, 'A']);
    expect(snapshot.answered).toEqual(['mcp', 'rest']);
  });

  test('one search goes over each transport, and nothing else is called', async () => {
    await checkPlaying({});
    expect(store.rpc().map(({ json }) => json.params.name)).toEqual(['search_catalog']);
    expect(store.rest().map(({ method, path }) => `${method} ${path}`)).toEqual(['POST /rest/catalog/search']);
  });

  test.each([
    ['unavailable', 'MCP', { code: 'http_error', status: 503 }],
    ['internal-error', 'MCP', { code: 'internal_error' }],
    ['tool-not-found', 'MCP', { code: 'tool_not_found' }],
    ['tool-error', 'MCP', { code: 'tool_error' }],
    ['invalid-arguments', 'MCP', { code: 'invalid_arguments' }],
    ['mcp-down', 'MCP', { code: 'http_error', status: 502 }],
    ['path-not-found', 'REST', { code: 'path_not_found', status: 404 }],
    ['server-error', 'REST', { code: 'server_error', status: 500 }],
    ['rest-http-error', 'REST', { code: 'http_error', status: 415 }],
  ])('%s is down, and says what failed over %s', async (fault, transport, failure) => {
    const found = await check(`${fault}.flower-shop.local`);
    const message = expect.stringMatching(`^\`search_catalog\` failed over ${transport}\\. `);
    expect(found.failure).toMatchObject({ ...failure, message });
    expect(found.exchanges.at(-1)?.transport).toBe(transport.toLowerCase());
  });

  test('a store with no endpoint is noted, and is down if it answered before', async () => {
    const domain = 'no-endpoint.flower-shop.local';
    expect(await check(domain)).toMatchObject({ grade: 'F', note: expect.stringContaining('no endpoint') });
    expect((await check(domain, { answeredBefore: ['rest'] })).failure?.code).toBe('no_endpoint');
  });

  test('a store whose MCP works is down when its REST does not', async () => {
    const { failure } = await checkPlaying({ rest: () => new Response(null, { status: 500 }) });
    expect(failure).toMatchObject({ layer: 'rest', status: 500 });
  });

  test.each<[string, Script]>([
    ['wants credentials', { call: () => new Response(null, { status: 401 }) }],
    ['cannot fetch our profile', { call: (r) => rpcError(r, -32001, 'UCP discovery failed') }],
  ])('a store that %s is noted, and is down only if it answered before', async (_name, script) => {
    const noted = await checkPlaying(script);
    expect(noted).toMatchObject({ note: expect.stringContaining('over MCP'), snapshot: { answered: ['rest'] } });
    expect(noted.failure).toBeUndefined();
    expect((await checkPlaying(script, { answeredBefore: ['mcp'] })).failure).toBeDefined();
  });
});

describe('a REST store with no catalog is asked for a checkout that does not exist', () => {
  let answer: () => Response;
  const version = '2026-01-23';
  const serving = startServer(({ path, origin }) => {
    const services = { 'dev.ucp.shopping': [{ version, transport: 'rest', endpoint: `${origin}/ucp` }] };
    const capabilities = { 'dev.ucp.shopping.checkout': [{ version }] };
    return path === '/.well-known/ucp' ? { ucp: { version, services, capabilities, payment_handlers: {} } } : answer();
  });
  afterAll(async () => (await serving).close());

  test.each([
    [200, { ucp: { status: 'error' }, messages: [{ type: 'error', code: 'not_found' }] }, undefined],
    [404, { detail: 'Checkout session not found', code: 'RESOURCE_NOT_FOUND' }, undefined],
    [404, { error: 'Checkout session not found' }, undefined],
    [400, { error: 'The id is not a UUID' }, undefined],
    [404, { detail: 'No Checkout matches the given query.' }, undefined],
    [410, '', undefined],
    [404, { message: 'Route GET:/ucp/checkout-sessions/x not found', error: 'Not Found' }, 'path_not_found'],
    [404, '<pre>Cannot GET /ucp/checkout-sessions/x</pre>', 'path_not_found'],
    [500, { error: 'Checkout not found' }, 'server_error'],
    [502, '', 'server_error'],
  ])('%i %j gives %s', async (status, body, code) => {
    answer = () => new Response(typeof body === 'string' ? body : JSON.stringify(body), { status });
    const { origin, requests } = await serving;
    for (const depth of ['health', 'tools'] as const) expect((await check(origin, {}, depth)).failure?.code).toBe(code);
    expect(requests.every(({ method }) => method === 'GET')).toBe(true);
  });

  test.each([
    [404, ''],
    [404, '{"detail": "Not Found"}'],
    [404, '<h1>Not Found</h1><p>The requested URL was not found on the server.</p>'],
    [403, ''],
  ])('%i %j is noted, and is down only if the store said more before', async (status, body) => {
    answer = () => new Response(body, { status });
    const { origin } = await serving;
    const { failure, note } = await check(origin);
    expect([failure, note]).toEqual([undefined, expect.stringContaining('over REST')]);
    expect((await check(origin, { answeredBefore: ['rest'] })).failure).toMatchObject({ status });
  });
});

test.each([
  ['vague-tools', 'tools', /^`\w+`: .*description/],
  ['variant-mismatch', 'audit', /\bid\b/],
] as const)('the grade of %s at the %s depth comes with its reason', async (fault, depth, words) => {
  const { grade, reason, findings } = await check(`${fault}.flower-shop.local`, {}, depth);
  expect(grade).not.toBe('A');
  expect(reason).toMatch(words);
  expect(findings[0]).toMatchObject({ severity: 'error', message: reason, fix: expect.any(String) });
});
