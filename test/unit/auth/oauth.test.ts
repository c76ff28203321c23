import { expect, test } from 'vitest';
import { type SignInRequest, startSignIn } from '../../../workers/core/auth/oauth/start.ts';
import { finishSignIn, refreshGrant, revokeGrant } from '../../../workers/core/auth/oauth/tokens.ts';
import { parseAddress } from '../../../workers/core/http/address.ts';
import { openHttpClient } from '../../../workers/core/http/client.ts';
import { testEnvironment } from '../../support/environment.ts';
import { consent, rewriting, serveShop, type Tamper } from '../../support/members.ts';

const RESOURCE = '/.well-known/oauth-protected-resource';
const METADATA = '/.well-known/oauth-authorization-server';
const REDIRECT_URI = 'http://localhost:8787/connect/callback';
const SCOPES = ['dev.ucp.shopping.checkout:manage', 'dev.ucp.shopping.order:read'];

const answering =
  (paths: string[], status: number, body: object = {}): Tamper =>
  ({ path }) =>
    paths.includes(path) ? Response.json(body, { status }) : undefined;

async function begin(tamper?: Tamper, request: Partial<SignInRequest> = {}) {
  const shop = await serveShop('members-only', tamper);
  const httpClient = await openHttpClient(testEnvironment(), parseAddress(shop.origin, 'domain'));
  const profile = await (await fetch(`${shop.origin}/.well-known/ucp`)).json();
  const store = { origins: [shop.origin] as const, endpoints: [`${shop.origin}/mcp`] };
  const start = (more = request) => startSignIn(httpClient, { store, profile, redirectUri: REDIRECT_URI, ...more });
  return { shop, httpClient, start, started: await start() };
}

async function signIn({
  tamper,
  answer,
  alter,
  isLate = false,
  request,
}: {
  tamper?: Tamper;
  answer?: Parameters<typeof consent>[1];
  alter?: (query: URLSearchParams) => void;
  isLate?: boolean;
  request?: Partial<SignInRequest>;
} = {}) {
  const { shop, httpClient, started } = await begin(tamper, request);
  if (!started.ok) throw new Error(started.failure.message);
  const url = await consent(started.value.url, answer);
  alter?.(url.searchParams);
  const finish = () =>
    finishSignIn(httpClient, started.value.pending, { url, steps: started.steps, isLate, now: Date.now() });
  return { shop, httpClient, finish, finished: await finish() };
}

const failedStep = ({ steps }: { steps: { id: string; status: string }[] }) =>
  steps.find(({ status }) => status === 'fail')?.id;

test('signs in, refreshes once for each refresh token, and revokes, leaving no secret on record', async () => {
  const { httpClient, finished, finish } = await signIn();
  if (!finished.ok) throw new Error(finished.failure.message);
  expect(finished.steps.map(({ status }) => status)).toEqual(Array(6).fill('pass'));
  expect(finished.value.scopes).toEqual(SCOPES);
  expect(await finish()).toMatchObject({ failure: { code: 'token_exchange_failed' } });

  const renewed = await refreshGrant(httpClient, finished.value, Date.now());
  if (typeof renewed === 'string') throw new Error(renewed);
  expect(renewed.accessToken).not.toBe(finished.value.accessToken);
  expect(await refreshGrant(httpClient, finished.value, Date.now())).toBe('refused');
  expect(await revokeGrant(httpClient, renewed)).toBe(true);
  expect(await refreshGrant(httpClient, renewed, Date.now())).toBe('refused');
  expect(JSON.stringify(httpClient.exchanges)).not.toMatch(/(access|refresh|code)_[\da-f]{32}|code_verifier=[\w-]/);
});

test.each<[string, string, string, Tamper?, Partial<SignInRequest>?]>([
  ['nothing is published', 'no_metadata', 'metadata', answering([RESOURCE, METADATA], 404)],
  ['the issuer is another', 'issuer_mismatch', 'metadata', rewriting(METADATA, { issuer: 'https://example.com' })],
  ['there is no token endpoint', 'metadata_invalid', 'metadata', rewriting(METADATA, { token_endpoint: null })],
  [
    'consent is at a script',
    'metadata_invalid',
    'metadata',
    rewriting(METADATA, { authorization_endpoint: 'javascript:1' }),
  ],
  [
    'the resource is foreign',
    'metadata_invalid',
    'resource',
    rewriting(RESOURCE, { resource: 'https://bank.example.com' }),
  ],
  [
    'registration is absent',
    'registration_refused',
    'client',
    rewriting(METADATA, { registration_endpoint: undefined }),
  ],
  ['registration is closed', 'registration_refused', 'client', answering(['/oauth/register'], 403)],
  ['the client id is unknown', 'registration_refused', 'consent', undefined, { client_id: 'nobody' }],
  [
    'our address is plain HTTP',
    'redirect_uri_refused',
    'client',
    undefined,
    { redirectUri: 'http://example.com/back' },
  ],
  ['a scope is unknown', 'scope_missing', 'consent', undefined, { scopes: ['everything'] }],
])('when %s: %s', async (_, code, step, tamper, request) => {
  const { started } = await begin(tamper, request);
  expect(started).toMatchObject({ failure: { layer: 'auth', code } });
  expect(failedStep(started)).toBe(step);
});

test("a client of one's own, registered for another address, is found out before anyone is sent away", async () => {
  const { start, started } = await begin(undefined, { redirectUri: 'https://example.com/back' });
  const again = await start({ client_id: started.ok ? started.value.pending.clientId : '' });
  expect(again).toMatchObject({
    failure: { code: 'redirect_uri_refused', message: expect.stringContaining(REDIRECT_URI) },
  });
});

test.each<[string, string, Parameters<typeof signIn>[0]]>([
  ['consent_denied', 'consent', { answer: { decision: 'deny' } }],
  ['state_mismatch', 'consent', { alter: (query) => query.set('state', 'forged') }],
  ['issuer_mismatch', 'consent', { alter: (query) => query.set('iss', 'https://example.com') }],
  ['issuer_mismatch', 'consent', { alter: (query) => query.delete('iss') }],
  ['authorization_failed', 'consent', { alter: (query) => query.delete('code') }],
  ['authorization_failed', 'consent', { alter: (query) => query.set('error', 'server_error') }],
  ['expired', 'consent', { isLate: true }],
  ['token_exchange_failed', 'token', { alter: (query) => query.set('code', 'guessed') }],
  ['token_exchange_failed', 'token', { tamper: answering(['/oauth/token'], 500) }],
  ['token_exchange_failed', 'token', { tamper: rewriting('/oauth/token', { access_token: 'two\nlines' }) }],
  ['token_exchange_failed', 'token', { tamper: rewriting('/oauth/token', { token_type: 'mac' }) }],
])('after the consent page: %s at %s', async (code, step, options) => {
  const { finished } = await signIn(options);
  expect(finished).toMatchObject({ failure: { layer: 'auth', code } });
  expect(failedStep(finished)).toBe(step);
});

test('warns of a scope that was withheld', async () => {
  const { finished } = await signIn({ answer: { scopes: SCOPES.slice(1) } });
  expect(finished.steps.at(-1)).toMatchObject({ status: 'warn', detail: expect.stringContaining(SCOPES[0]) });
});

test("follows a challenge's metadata address and scope, and falls back to OpenID metadata", async () => {
  const tamper: Tamper = async ({ path, origin }) => {
    if (path === '/elsewhere') return { authorization_servers: [origin] };
    if (path === '/.well-known/openid-configuration')
      return { issuer: origin, authorization_endpoint: `${origin}/in`, token_endpoint: `${origin}/t` };
    return path === METADATA ? new Response(null, { status: 404 }) : undefined;
  };
  const { shop, start } = await begin(tamper);
  const started = await start({
    client_id: 'own',
    challenge: `Bearer scope="a b", resource_metadata="${shop.origin}/elsewhere"`,
  });
  expect(started).toMatchObject({ value: { pending: { scopes: [...SCOPES, 'a', 'b'] } } });
  expect(started.steps.slice(0, 2)).toMatchObject([
    { detail: expect.stringContaining('/elsewhere') },
    { status: 'warn' },
  ]);
});

test('a confidential client authenticates with its secret, which stays off the record', async () => {
  const issued = {
    client_secret: 'planted-client-secret',
    client_secret_expires_at: 0,
    token_endpoint_auth_method: 'client_secret_post',
  };
  const { shop, httpClient, finished } = await signIn({ tamper: rewriting('/oauth/register', issued) });
  expect(finished.ok).toBe(true);
  expect(shop.requests.at(-1)?.body).toContain('client_secret=planted-client-secret');
  expect(JSON.stringify(httpClient.exchanges)).not.toContain('planted');
});

test('an outage does not spend the connection', async () => {
  const tamper: Tamper = ({ body }) =>
    body.includes('grant_type=refresh_token') ? new Response('down', { status: 503 }) : undefined;
  const { httpClient, finished } = await signIn({ tamper });
  expect(finished.ok && (await refreshGrant(httpClient, finished.value, Date.now()))).toBe('unavailable');
});

test('the shop refuses a wrong PKCE verifier', async () => {
  const { httpClient, started } = await begin();
  if (!started.ok) throw new Error(started.failure.message);
  const callback = { url: await consent(started.value.url), steps: started.steps, isLate: false, now: 0 };
  const finished = await finishSignIn(httpClient, { ...started.value.pending, verifier: 'v'.repeat(43) }, callback);
  expect(finished).toMatchObject({ failure: { message: expect.stringContaining('does not match the challenge') } });
});
