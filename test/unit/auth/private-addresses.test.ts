import { describe, expect, test } from 'vitest';
import { startSignIn } from '../../../workers/core/auth/oauth/start.ts';
import { finishSignIn } from '../../../workers/core/auth/oauth/tokens.ts';
import { callTool } from '../../../workers/core/inspect/call.ts';
import { discover } from '../../../workers/core/inspect/discover.ts';
import { parseAddress } from '../../../workers/core/net/address.ts';
import { openDoor } from '../../../workers/core/net/door.ts';
import { redirect } from '../../support/doors.ts';
import { testVisitor } from '../../support/environment.ts';
import { rewriting, serveShop, type Tamper } from '../../support/members.ts';
import { listenPrivately } from '../../support/private-listener.ts';

const STORE = 'https://shop.example.com';
const METADATA = '/.well-known/oauth-authorization-server';
type Visitor = ReturnType<typeof testVisitor>;

const search = (visitor: Visitor) =>
  callTool({ domain: STORE, tool: 'search_catalog', arguments: { catalog: { query: 'rose' } } }, visitor);

async function signIn({ env }: Visitor, challenge?: string) {
  const door = await openDoor(env, parseAddress(STORE, 'domain'));
  const store = { origins: [STORE] as const, endpoints: [] };
  const started = await startSignIn(door, { store, manifest: {}, challenge, redirectUri: 'https://example.com/back' });
  if (!started.ok) return started;
  const { pending } = started.value;
  const url = new URL(`https://example.com/back?code=abc&state=${pending.state}&iss=${STORE}`);
  return finishSignIn(door, pending, { url, steps: started.steps, isLate: false, now: 0 });
}

const inManifest =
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
  test.each<[string, (inner: string) => Tamper, (visitor: Visitor, inner: string) => Promise<unknown>]>([
    ['an endpoint in its manifest', inManifest, search],
    ['a redirect of its manifest', redirecting('/.well-known/ucp'), (visitor) => discover({ domain: STORE }, visitor)],
    ['a redirect of its endpoint', redirecting('/mcp'), search],
    [
      'its challenge',
      () => () => undefined,
      (visitor, inner) => signIn(visitor, `Bearer resource_metadata="${inner}"`),
    ],
    [
      'its issuer',
      (inner) => rewriting('/.well-known/oauth-protected-resource', { authorization_servers: [inner] }),
      (visitor) => signIn(visitor),
    ],
    ['a redirect of its OAuth metadata', redirecting(METADATA), (visitor) => signIn(visitor)],
    ['registration_endpoint', inMetadata('registration_endpoint'), (visitor) => signIn(visitor)],
    ['authorization_endpoint', inMetadata('authorization_endpoint'), (visitor) => signIn(visitor)],
    ['token_endpoint', inMetadata('token_endpoint'), (visitor) => signIn(visitor)],
  ])('through %s', async (_, tamperFor, act) => {
    const { seen, spellings } = await listenPrivately(['shop.ddev.site']);
    let tamper: Tamper;
    const shop = await serveShop('members-only', (...args) => tamper(...args), STORE);
    for (const inner of spellings) {
      tamper = tamperFor(inner);
      const reply = await act(testVisitor({ mode, publicHosts: { 'shop.example.com': shop } }), inner);
      expect(reply, inner).toMatchObject({ failure: { code: expect.stringMatching(/^(not_public|no_endpoint)$/) } });
    }
    expect(seen.connections).toBe(0);
  });
});
