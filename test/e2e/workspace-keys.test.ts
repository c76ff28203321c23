import { afterAll, beforeAll, expect, test } from 'vitest';
import { signingKeyFrom } from '../../workers/core/auth/signatures/key.ts';
import { deriveSecret } from '../../workers/runtime/seal.ts';
import { type App, startApp } from '../support/app.ts';
import { browserOf, HOSTED, type Person, signUp } from '../support/people.ts';

const CARTWRIGHT_SECRET = 's'.repeat(32);
const domain = 'signatures.flower-shop.local';

let app: App;
let ada: Person;
let bob: Person;
beforeAll(async () => {
  app = await startApp({ ...HOSTED, CARTWRIGHT_SECRET });
  [ada, bob] = [await signUp(app, 'Ada'), await signUp(app, 'Bob')];
  for (const caller of [app, ada, bob]) await caller.api('POST', '/connections', { kind: 'signature', domain });
});
afterAll(() => app.stop());

type Caller = Pick<Person, 'api'> | App;

const profileOf = async (caller: Caller): Promise<string> =>
  (await caller.api('POST', '/inspect/discover', { domain })).body.negotiation.profile.url;
const keysAt = async (url: string) => (await (await fetch(url)).json()).keys;

async function search(caller: Caller, { profile, ...more }: Record<string, string> = {}) {
  const args = { catalog: { query: 'rose' }, ...(profile && { meta: { 'ucp-agent': { profile } } }) };
  return (await caller.api('POST', '/inspect/call', { domain, tool: 'search_catalog', arguments: args, ...more })).body;
}

test('each workspace signs with the one key that its own profile publishes, in a session too', async () => {
  const ids = new Set();
  for (const caller of [app, ada, bob]) {
    const keys = await keysAt(await profileOf(caller));
    expect(keys).toHaveLength(1);
    ids.add(keys[0].kid);
    const session_id = (await caller.api('POST', '/sessions', {})).body.id;
    for (const reply of [await search(caller, { transport: 'rest' }), await search(caller, { session_id })]) {
      expect(reply.ok).toBe(true);
      expect(reply.exchanges.at(-1).request.headers['signature-input']).toContain(`keyid="${keys[0].kid}"`);
    }
  }
  expect(ids.size).toBe(3);
  expect(await profileOf(ada)).not.toContain(ada.workspaceId);
});

test("a store refuses a workspace that names another's profile, or the operator's", async () => {
  expect(await search(bob, { profile: await profileOf(bob) })).toMatchObject({ ok: true });
  for (const other of [ada, app]) {
    const reply = await search(bob, { profile: await profileOf(other) });
    expect(reply).toMatchObject({ failure: { code: 'key_not_found' } });
  }
});

test("the operator's workspace has the server's address and key, which stores may have registered", async () => {
  const origins = { CARTWRIGHT_ORIGIN: app.url, CARTWRIGHT_STORES_ORIGIN: 'https://stores.invalid' };
  const { jwk } = await signingKeyFrom(await deriveSecret({ CARTWRIGHT_SECRET, ...origins }, 'request signing'));
  expect(await profileOf(app)).toBe(`${app.url}/profiles/2026-08-25.json`);
  expect(await keysAt(await profileOf(app))).toEqual([jwk]);
});

test("a guest's profile stays theirs when they sign up", async () => {
  const guest = browserOf(app);
  await guest.me();
  const profile = await profileOf(guest);
  expect(profile).not.toBe(await profileOf(app));
  expect(await profileOf(await signUp(app, 'Cy', guest))).toBe(profile);
});

test("the audit's flawed profiles are served beside a workspace's own, and other paths are not", async () => {
  const profile = await profileOf(ada);
  const future = await (await fetch(profile.replace('.json', '.future.json'))).json();
  expect(future.ucp.version).toBe('2999-01-01');
  for (const url of [profile.replace('.json', '.missing.json'), `${app.url}/profiles/ada/2026-08-25.json`])
    expect((await fetch(url)).status).toBe(404);

  const rules = ['agent-unreachable', 'agent-malformed', 'agent-version', 'agent-disjoint'];
  // A refused read counts only where another was accepted.
  const only_rules = [...rules, 'read-back'];
  const { id } = (await ada.api('POST', '/audits', { domain: 'flower-shop.local', only_rules })).body;
  const { passed } = (await ada.api('GET', `/audits/${id}?wait=100`)).body;
  expect(passed.map(({ rule }) => rule)).toEqual(expect.arrayContaining(rules));
});

test("keys outlast a restart, and the operator's copy of the profile is not named by a workspace that can sign", async () => {
  const profile = await profileOf(ada);
  const keys = await keysAt(profile);
  await app.restart({ CARTWRIGHT_PROFILE_URL: 'https://copy.invalid/{version}.json' });
  expect(await profileOf(ada)).toBe(profile);
  expect(await keysAt(profile)).toEqual(keys);
  expect(await search(ada)).toMatchObject({ ok: true });
  const guest = browserOf(app);
  await guest.me();
  for (const caller of [app, guest]) expect(await profileOf(caller)).toBe('https://copy.invalid/2026-08-25.json');
});
