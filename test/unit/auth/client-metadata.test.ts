import { expect, test } from 'vitest';
import { clientIdAt, clientMetadataDocument } from '../../../workers/core/auth/oauth/client-metadata.ts';
import { type SignInRequest, startSignIn } from '../../../workers/core/auth/oauth/start.ts';
import { finishSignIn, refreshGrant } from '../../../workers/core/auth/oauth/tokens.ts';
import { parseAddress } from '../../../workers/core/http/address.ts';
import { openHttpClient } from '../../../workers/core/http/client.ts';
import { findTestStore, type TestStore } from '../../../workers/test-stores/directory.ts';
import { hostTestStore } from '../../../workers/test-stores/host.ts';
import { testEnvironment } from '../../support/environment.ts';
import { serve } from '../../support/http-clients.ts';
import { asRequest, consent, rewriting } from '../../support/members.ts';

const DEPLOYED = 'https://cartwright.example.com';
const LOCAL = 'http://localhost:8787';
const DOCUMENT = `${DEPLOYED}/profiles/oauth-client.json`;
const NO_REGISTRATION = { registration_endpoint: undefined };

interface Setting extends Partial<SignInRequest> {
  /** Changes to the authorization server's metadata. */
  metadata?: object;
  isBehindLogin?: boolean;
}

/** The members' authorization server on loopback. It fetches our document from a second server, which stands for the deployment. */
async function begin(origin: string, { metadata = {}, isBehindLogin, ...request }: Setting = {}) {
  const deployment = await serve(() =>
    isBehindLogin ? new Response('Sign in', { status: 403 }) : clientMetadataDocument(DEPLOYED),
  );
  const answer = hostTestStore({
    store: findTestStore('members-only.flower-shop.local') as TestStore,
    readProfile: async (url) => (await fetch(url.replace(DEPLOYED, deployment.origin))).json(),
  });
  const tamper = rewriting('/.well-known/oauth-authorization-server', metadata);
  const shop = await serve(
    async (seen) => (await tamper(seen, () => answer(asRequest(seen)))) ?? answer(asRequest(seen)),
  );
  const httpClient = await openHttpClient(testEnvironment(), parseAddress(shop.origin, 'domain'));
  const store = { origins: [shop.origin] as const, endpoints: [] };
  const started = await startSignIn(httpClient, {
    store,
    profile: {},
    redirectUri: `${origin}/connect/callback`,
    ...request,
  });
  const registrations = shop.requests.filter(({ path }) => path === '/oauth/register').map(({ json }) => json);
  return { started, how: started.steps[2]?.detail, registrations, deployment, httpClient };
}

test('a deployment signs in and refreshes as its document, and registers nothing', async () => {
  const { started, registrations, deployment, httpClient } = await begin(DEPLOYED);
  if (!started.ok) throw new Error(started.failure.message);
  const callback = { url: await consent(started.value.url), steps: started.steps, isLate: false, now: Date.now() };
  const finished = await finishSignIn(httpClient, started.value.pending, callback);
  if (!finished.ok) throw new Error(finished.failure.message);
  expect(await refreshGrant(httpClient, finished.value, Date.now())).toMatchObject({ clientId: DOCUMENT });
  expect(deployment.requests[0]?.path).toBe('/profiles/oauth-client.json');
  expect(registrations).toEqual([]);
});

test('a client that was entered comes before the document', async () => {
  const { how, deployment } = await begin(DEPLOYED, { client_id: 'my-own' });
  expect(how).toContain('my-own');
  expect(deployment.requests).toEqual([]);
});

test.each<[string, string, Setting, string, RegExp]>([
  [
    'the server takes no document',
    DEPLOYED,
    { metadata: { client_id_metadata_document_supported: undefined } },
    'web',
    /^Registered as \w+\.$/,
  ],
  ['the server cannot fetch it', DEPLOYED, { isBehindLogin: true }, 'web', /refused our Client ID Metadata Document/],
  ['Cartwright is local', LOCAL, {}, 'native', /localhost:8787 has no public HTTPS address/],
])('registers when %s', async (_, origin, setting, application_type, reason) => {
  const { started, how, registrations } = await begin(origin, setting);
  expect(started.ok).toBe(true);
  expect(how).toMatch(reason);
  expect(registrations).toMatchObject([{ application_type }]);
});

test.each<[string, Setting, string]>([
  [LOCAL, {}, 'no public HTTPS address'],
  [DEPLOYED, { isBehindLogin: true }, DOCUMENT],
])('with no registration to fall back on, %s is told why', async (origin, setting, reason) => {
  const { started } = await begin(origin, { ...setting, metadata: NO_REGISTRATION });
  expect(started).toMatchObject({
    failure: { code: 'registration_refused', message: expect.stringContaining(reason) },
  });
  expect(started.steps[2]).toMatchObject({ id: 'client', status: 'fail' });
});

test.each(['http://cartwright.example.com', 'https://localhost:8787', 'https://192.168.1.4', 'https://box.local'])(
  '%s has no document',
  (origin) => expect(clientIdAt(origin)).toBeUndefined(),
);
