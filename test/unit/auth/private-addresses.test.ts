import { describe, expect, test } from 'vitest';
import { startSignIn } from '../../../workers/core/auth/oauth/start.ts';
import { finishSignIn } from '../../../workers/core/auth/oauth/tokens.ts';
import { parseAddress } from '../../../workers/core/http/address.ts';
import { openHttpClient } from '../../../workers/core/http/client.ts';
import { callTool } from '../../../workers/core/inspect/call.ts';
import { discover } from '../../../workers/core/inspect/discover.ts';
import { testContext } from '../../support/environment.ts';
import { redirect } from '../../support/http-clients.ts';
import { rewriting, serveShop, type Tamper } from '../../support/members.ts';
import { listenPrivately } from '../../support/private-listener.ts';

const STORE = 'https://shop.example.com';
const METADATA = '/.well-known/oauth-authorization-server';
type RequestContext = ReturnType<typeof testContext>;

const search = (requestContext: RequestContext) =>
  callTool({ domain: STORE, tool: 'search_catalog', arguments: { catalog: { query: 'rose' } } }, requestContext);

async function signIn({ env }: RequestContext, challenge?: string) {
  const httpClient = await openHttpClient(env, parseAddress(STORE, 'domain'));
  const store = { origins: [STORE] as const, endpoints: [] };
  const started = await startSignIn(httpClient, {
    store,
    profile: {},
    challenge,
    redirectUri: 'https://example.com/back',
  });
  if (!started.ok) return started;
  const { pending } = started.value;
  const url = new URL(`https://example.com/back?code=abc&state=${pending.state}&iss=${STORE}`);
  return finishSignIn(httpClient, pending, { url, steps: started.steps, isLate: false, now: 0 });
}

const inProfile =
  (inner: string): Tamper =>
  async ({ path }, own) =>
    path === '/.well-known/ucp'
      ? JSON.parse((await (await own()).text()).replaceAll(`"endpoint": "${STORE}`, `"endpoint": "${inner}`))
      : undefined;
const redirecting =
  (from: string) =>
  (inner: string): Tamper =>
  ({ path }) =>
    path === from ? redirect(inner, 307) : undefined;
const inMetadata = (name: string) => (inner: string) => rewriting(METADATA, { [name]: inner });

describe.each(['hosted', 'local'] as const)('in %s mode a public store cannot lead to a private address', (mode) => {
  test.each<[string, (inner: string) => Tamper, (requestContext: RequestContext, inner: string) => Promise<unknown>]>([
    ['an endpoint in its profile', inProfile, search],
    [
      'a redirect of its profile',
      redirecting('/.well-known/ucp'),
      (requestContext) => discover({ domain: STORE }, requestContext),
    ],
    ['a redirect of its endpoint', redirecting('/mcp'), search],
    [
      'its challenge',
      () => () => undefined,
      (requestContext, inner) => signIn(requestContext, `Bearer resource_metadata="${inner}"`),
    ],
    [
      'its issuer',
      (inner) => rewriting('/.well-known/oauth-protected-resource', { authorization_servers: [inner] }),
      (requestContext) => signIn(requestContext),
    ],
    ['a redirect of its OAuth metadata', redirecting(METADATA), (requestContext) => signIn(requestContext)],
    ['registration_endpoint', inMetadata('registration_endpoint'), (requestContext) => signIn(requestContext)],
    ['authorization_endpoint', inMetadata('authorization_endpoint'), (requestContext) => signIn(requestContext)],
    ['token_endpoint', inMetadata('token_endpoint'), (requestContext) => signIn(requestContext)],
  ])('through %s', async (_, tamperFor, act) => {
    const { seen, spellings } = await listenPrivately(['shop.ddev.site']);
    let tamper: Tamper;
    const shop = await serveShop('members-only', (...args) => tamper(...args), STORE);
    for (const inner of spellings) {
      tamper = tamperFor(inner);
      const reply = await act(testContext({ mode, publicHosts: { 'shop.example.com': shop } }), inner);
      expect(reply, inner).toMatchObject({ failure: { code: expect.stringMatching(/^(not_public|no_endpoint)$/) } });
    }
    expect(seen.connections).toBe(0);
  });
});
