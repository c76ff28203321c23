import { expect, test } from 'vitest';
import * as library from '../../../cli/library.ts';
import type { ClientCredentials } from '../../../workers/contract/connections.ts';
import { credentialsInMemory } from '../../../workers/core/auth/oauth/client-credentials.ts';
import { callTool } from '../../../workers/core/inspect/call.ts';
import { testContext } from '../../support/environment.ts';
import { serveShop, type Tamper } from '../../support/members.ts';
import { BUYER_IP, CLIENT, SHOP_HOST, serveShopifyLike } from '../../support/shopify-like.ts';

const SEARCH = { tool: 'search_catalog', arguments: { catalog: { query: 'rose' } } };
const TOKEN_PATH = '/auth/access_token';

async function atShopify(client: Partial<ClientCredentials> = {}, tamper?: Tamper) {
  const shop = await serveShopifyLike(tamper);
  const { publicHosts, clock } = shop;
  const credentials = credentialsInMemory({ ...CLIENT, buyer_ip: BUYER_IP, ...client }, clock.now);
  const context = testContext({ publicHosts, credentials, now: clock.now });
  return {
    ...shop,
    search: () => callTool({ domain: 'www.example.com', ...SEARCH }, context),
    grants: () => shop.requests.filter(({ path }) => path === TOKEN_PATH),
  };
}

test("the secret goes only to Shopify's token endpoint, the token only to its MCP endpoint, and neither on record", async () => {
  const { search, requests, grants } = await atShopify();
  const reply = await search();
  expect(reply.ok).toBe(true);
  expect(grants()).toMatchObject([
    { headers: { host: 'api.shopify.com' }, json: { ...CLIENT, grant_type: 'client_credentials' } },
  ]);
  const shown = requests.filter(({ headers }) => headers.authorization || headers['shopify-buyer-ip']);
  expect(new Set(shown.map(({ headers, path }) => `${headers.host}${path} ${headers['shopify-buyer-ip']}`))).toEqual(
    new Set([`${SHOP_HOST}/api/ucp/mcp ${BUYER_IP}`]),
  );
  expect(JSON.stringify(reply)).not.toMatch(/test-agent-secret|agent_[\da-f]{16}|203\.0\.113/);
});

test.each([3600, undefined, 86_399])(
  'with expires_in %s, a token is kept for an hour and then renewed once',
  async (expires_in) => {
    const { search, clock, grants } = await atShopify({}, async ({ path }, own) =>
      path === TOKEN_PATH ? { ...(await (await own()).json()), expires_in } : undefined,
    );
    await search();
    clock.aheadMs = 59 * 60_000;
    await search();
    expect(grants()).toHaveLength(1);
    clock.aheadMs = 61 * 60_000;
    const reply = await search();
    expect(reply.ok).toBe(true);
    expect(reply.exchanges.map(({ response }) => response?.status)).not.toContain(401);
    expect(grants()).toHaveLength(2);
  },
);

test('no address is sent unless one is given, and the refusal names the header', async () => {
  const { search, requests } = await atShopify({ buyer_ip: undefined });
  expect((await search()).failure).toMatchObject({
    code: 'unauthorized',
    header: 'Shopify-Buyer-IP',
    message: expect.stringContaining('`Shopify-Buyer-IP`'),
    fix: expect.stringContaining('--buyer-ip'),
  });
  expect(requests.flatMap(({ headers }) => Object.keys(headers)).join()).not.toMatch(/-ip|forwarded/);
});

test('a wrong secret fails the call, though the store would have answered it with no token', async () => {
  const { search, requests } = await atShopify({ client_secret: 'mistyped-secret' });
  expect((await search()).failure).toMatchObject({ layer: 'auth', code: 'client_refused', status: 401 });
  expect(requests.filter(({ path }) => path === '/api/ucp/mcp')).toEqual([]);
});

test('an outage of the token endpoint fails one call, and not the next', async () => {
  let isDown = true;
  const { search } = await atShopify({}, ({ path }) =>
    isDown && path === TOKEN_PATH ? new Response('down', { status: 503 }) : undefined,
  );
  expect((await search()).failure).toMatchObject({ code: 'client_refused', status: 503 });
  isDown = false;
  expect((await search()).ok).toBe(true);
});

test.each(['https://www.example.com/api/ucp/mcp', `https://${SHOP_HOST}/apps/agent/mcp`])(
  "a profile that names %s gets nothing of Shopify's, and the advice says why",
  async (endpoint) => {
    const { search, requests, grants } = await atShopify({}, async ({ path, method }, own) => {
      if (method === 'POST') return new Response(null, { status: 401 });
      const text = JSON.stringify(await (await own()).json());
      return path === '/.well-known/ucp'
        ? JSON.parse(text.replaceAll(`https://${SHOP_HOST}/api/ucp/mcp`, endpoint))
        : undefined;
    });
    expect((await search()).advice).toContainEqual(
      expect.objectContaining({ code: 'credential_withheld', fix: expect.stringContaining('--token-url') }),
    );
    expect(grants()).toEqual([]);
    expect(requests.filter(({ headers }) => headers.authorization)).toEqual([]);
  },
);

test('a secret is not sent over plain HTTP for a public store', async () => {
  const { search, grants } = await atShopify({ token_url: `http://www.example.com${TOKEN_PATH}` });
  expect((await search()).failure).toMatchObject({
    code: 'client_refused',
    message: expect.stringContaining('not HTTPS'),
  });
  expect(grants()).toEqual([]);
});

test.each(['basic', 'body'])("another store's server that wants the secret in %s issues a token", async (place) => {
  const client = { client_id: 'my agent', client_secret: 'planted:s3cret/é', scopes: ['read', 'write'] };
  const shop = await serveShop(null, ({ path, headers, body }) => {
    if (path !== '/token') return undefined;
    const form = new URLSearchParams(body);
    const isKnown =
      place === 'basic'
        ? headers.authorization === `Basic ${btoa('my+agent:planted%3As3cret%2F%C3%A9')}`
        : form.get('client_secret') === client.client_secret;
    return isKnown && form.get('scope') === 'read write'
      ? { access_token: 'planted-token', token_type: 'Bearer' }
      : Response.json({ error: 'invalid_client' }, { status: 401 });
  });
  const credentials = credentialsInMemory({ ...client, token_url: `${shop.origin}/token` }, Date.now);
  const reply = await callTool({ domain: shop.origin, ...SEARCH }, testContext({ credentials }));
  expect(shop.requests.at(-1)?.headers.authorization).toBe('Bearer planted-token');
  expect(JSON.stringify(reply)).not.toContain('planted');
});

test("the library's clientCredentials get one token for many calls, and are checked", async () => {
  const search = (more: object) =>
    library.callTool({ domain: 'shopify-like.local', ...SEARCH }, { clientCredentials: { ...CLIENT, ...more } });
  const replies = [await search({ buyer_ip: BUYER_IP }), await search({ buyer_ip: BUYER_IP })];
  const grants = replies.map(({ exchanges }) => exchanges.filter(({ transport }) => transport === 'oauth').length);
  expect([...grants, ...replies.map(({ ok }) => ok)]).toEqual([1, 0, true, true]);
  // The store asks for the address only of a caller with a token.
  expect((await search({})).failure).toMatchObject({ header: 'Shopify-Buyer-IP' });
  expect((await search({ client_secret: 'mistyped' })).failure).toMatchObject({ code: 'client_refused' });
  await expect(search({ buyer_ip: 'home' })).rejects.toThrow('buyer_ip');
});
