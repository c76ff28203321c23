import { expect, test } from 'vitest';
import { consent, serveShop, type Tamper } from '../support/members.ts';
import { sharedApp } from '../support/shared.ts';

const app = await sharedApp();

const SEARCH = { tool: 'search_catalog', arguments: { catalog: { query: 'rose' } } };
const call = async (domain: string, more: object = {}) =>
  (await app.api('POST', '/inspect/call', { domain, ...SEARCH, ...more })).body;
const connect = async (input: object) => (await app.api('POST', '/connections', input)).body;

async function signIn(domain: string, answer?: Parameters<typeof consent>[1]) {
  const { connection, authorization_url } = await connect({ kind: 'oauth', domain });
  const url = await consent(authorization_url, answer);
  return (await app.api('POST', `/connections/${connection.id}/callback`, { url })).body;
}

test('a member signs in, calls with one request, and revokes', async () => {
  const shop = await serveShop('members-only');
  expect(await call(shop.host)).toMatchObject({ failure: { layer: 'mcp', code: 'unauthorized', status: 401 } });
  const { connection } = await signIn(shop.host);
  expect(connection).toMatchObject({ status: 'connected', origins: [shop.origin] });
  expect((await app.api('GET', '/connections')).body.connections).toContainEqual(connection);

  expect(await call(shop.host)).toMatchObject({ ok: true });
  expect(await call(shop.host, { transport: 'rest' })).toMatchObject({
    ok: true,
    exchanges: [{ request: { headers: { authorization: '[masked]' } } }],
  });
  const { id: session_id } = (await app.api('POST', '/sessions', {})).body;
  expect(await call(shop.host, { session_id })).toMatchObject({ ok: true });
  const headers = { authorization: shop.requests.at(-1)?.headers.authorization };

  expect((await app.api('DELETE', `/connections/${connection.id}`)).body).toEqual({ revoked: true });
  expect(await call(shop.host)).toMatchObject({ failure: { code: 'unauthorized' } });
  expect(await call(shop.host, { headers })).toMatchObject({ failure: { code: 'unauthorized' } });
});

test('callers that meet an expired token together refresh it once, until the refresh token expires too', async () => {
  const shop = await serveShop('members-only');
  await signIn(shop.host);
  await call(shop.host);
  shop.clock.aheadMs = 3_600_000;
  const replies = await Promise.all(Array.from({ length: 6 }, () => call(shop.host)));
  expect(replies.map(({ ok }) => ok)).toEqual(Array(6).fill(true));
  expect(shop.requests.filter(({ body }) => body.includes('grant_type=refresh_token'))).toHaveLength(1);

  shop.clock.aheadMs = 3 * 86_400_000;
  for (const _ of ['when it is found out', 'afterwards']) {
    expect(await call(shop.host)).toMatchObject({ failure: { layer: 'auth', code: 'expired' } });
  }
  expect((await app.api('GET', '/connections')).body.connections[0]).toMatchObject({
    domain: shop.host,
    status: 'expired',
  });
});

test('an order refused for its token is not sent again', async () => {
  const shop = await serveShop('members-only');
  await signIn(shop.host);
  shop.clock.aheadMs = 3_600_000;
  const order = { tool: 'complete_checkout', arguments: { id: 'chk_1', checkout: {} }, allow_purchase: true };
  expect(await call(shop.host, order)).toMatchObject({ ok: false });
  expect(shop.requests.filter(({ body }) => body.includes('"name":"complete_checkout"'))).toHaveLength(1);
});

test('a withheld scope is named when a call needs it', async () => {
  const shop = await serveShop('members-only');
  await signIn(shop.host, { scopes: [] });
  const { failure } = await call(shop.host, { tool: 'get_order', arguments: { id: 'ord_1' } });
  expect(failure).toMatchObject({
    layer: 'auth',
    code: 'scope_missing',
    message: expect.stringContaining('order:read'),
  });
});

test('a forged answer does not end a sign-in, and the real one works once', async () => {
  const shop = await serveShop('members-only');
  const { connection, authorization_url } = await connect({ kind: 'oauth', domain: shop.host });
  const url = await consent(authorization_url);
  const finish = (address: string) => app.api('POST', `/connections/${connection.id}/callback`, { url: address });
  expect((await finish(url.href.replace('state=', 'state=x'))).body).toMatchObject({
    failure: { code: 'state_mismatch' },
  });
  expect((await finish(url.href)).body.ok).toBe(true);
  expect((await finish(url.href)).status).toBe(409);
});

test('a stored header goes to the origins pinned when connecting, and not to one that the profile names later', async () => {
  const [first, later] = [await serveShop(null), await serveShop(null, () => new Response(null, { status: 401 }))];
  let endpoint = first.origin;
  const store = await serveShop(null, async ({ origin }, own) =>
    JSON.parse((await (await own()).text()).replaceAll(`"endpoint": "${origin}`, `"endpoint": "${endpoint}`)),
  );
  const { connection } = await connect({
    kind: 'header',
    domain: store.host,
    headers: { 'X-Shop-Pass': 'planted-pass' },
  });
  expect(connection).toMatchObject({ origins: [store.origin, first.origin], header_names: ['x-shop-pass'] });
  await call(store.host);
  await call(store.host, { domain: undefined, endpoint: `${first.origin}/mcp` });
  expect(new Set(first.requests.map(({ headers }) => headers['x-shop-pass']))).toEqual(new Set(['planted-pass']));

  endpoint = later.origin;
  await app.api('POST', '/inspect/discover', { domain: store.host });
  expect((await call(store.host)).advice).toContainEqual(expect.objectContaining({ code: 'credential_withheld' }));
  expect(later.requests.length).toBeGreaterThan(0);
  expect(JSON.stringify(later.requests)).not.toContain('planted');
});

test.each(['mcp', 'rest'])('signing satisfies the shop over %s, whose own signature verifies', async (transport) => {
  const domain = transport === 'mcp' ? 'signatures.flower-shop.local' : (await serveShop('signatures')).host;
  expect(await call(domain, { transport })).toMatchObject({ failure: { layer: 'auth', code: 'signature_missing' } });
  await connect({ kind: 'signature', domain });
  const reply = await call(domain, { transport });
  expect(reply.failure).toBeUndefined();
  expect(reply.exchanges.at(-1)).toMatchObject({ reply_signature: 'verified' });
});

const onRest =
  (tamper: Tamper): Tamper =>
  (request, own) =>
    request.path.startsWith('/rest') ? tamper(request, own) : undefined;

test.each<[string, string | null, Tamper]>([
  ['digest_mismatch', 'content-digest', (request) => void Object.assign(request, { body: `${request.body} ` })],
  ['signature_invalid', null, (request) => void Object.assign(request.headers, { host: 'behind-a-proxy.test' })],
  ['signature_missing', null, (request) => void Reflect.deleteProperty(request.headers, 'signature')],
  [
    'reply_signature_invalid',
    'content-digest',
    async (_, own) => own().then(async (reply) => new Response(`${await reply.text()} `, reply)),
  ],
])('a proxy that meddles gives %s, with the signature base', async (code, component, tamper) => {
  const shop = await serveShop('signatures', onRest(tamper));
  await connect({ kind: 'signature', domain: shop.host });
  const { failure } = await call(shop.host, { transport: 'rest' });
  expect(failure).toMatchObject({
    layer: 'auth',
    code,
    signature: { component, base: expect.stringContaining('"@signature-params": (') },
  });
});

test('bad input names its field', async () => {
  const domain = 'flower-shop.local';
  const inputs = [
    { kind: 'header', domain },
    { kind: 'header', domain, token: 'two words' },
    { kind: 'magic', domain },
    { kind: 'oauth', domain: 'a b' },
  ];
  const replies = await Promise.all(inputs.map(connect));
  expect(replies.map(({ errors }) => errors[0].field)).toEqual(['token', 'token', 'kind', 'domain']);
});
