import { expect, test } from 'vitest';
import { testContext } from '../../../../test/support/environment.ts';
import { asRequest } from '../../../../test/support/members.ts';
import { testRules } from '../../../../test/support/rule-tester.ts';
import { startServer } from '../../../../test/support/server.ts';
import { linkingShop } from '../../../test-stores/defects/identity.ts';
import { findTestStore, type TestStore } from '../../../test-stores/directory.ts';
import { hostTestStore } from '../../../test-stores/host.ts';
import { audit } from '../../audit/audit.ts';
import { toJson } from '../../json-text.ts';
import { signatureRules } from '../signatures/signatures.ts';
import { challengeRules } from './challenges.ts';
import { serverRules } from './server.ts';

testRules({
  'oauth-metadata': 'Identity linking is offered, but its OAuth metadata answers HTTP 404.',
  'oauth-issuer': 'The `issuer` is https://auth.example, not …',
  'oauth-endpoints': 'The metadata has no `revocation_endpoint`.',
  'oauth-methods': 'The metadata does not offer PKCE S256.',
  'oauth-scopes': '`scopes_supported` lacks dev.ucp.shopping.order:read…',
  'oauth-providers': 'The profile lists a provider, but the server takes no JWT bearer grant.',
  'oauth-redirect': 'The authorization endpoint redirects to an address that no client registered.',
  'oauth-loopback': 'A loopback redirect URI was refused for its port.',
  'oauth-iss': 'An authorization response has no `iss`.',
  'oauth-pkce': 'A code was redeemed with no `code_verifier`.',
  'oauth-client': 'The token endpoint gave a token for a made-up code and an unknown client.',
  'oauth-revocation': 'A refresh token still worked after it was revoked.',
  'scope-enforced': '…but a checkout was read with no token.',
  'token-checked': 'get_order wants a token, but took a made-up one.',
  'token-revoked': 'get_order still knew an access token after it was revoked.',
  'scope-whole': 'cancel_checkout wants more than the scope for checkouts, which other operations take.',
  'token-bound': 'get_order took one token from the profiles of two platforms.',
  'bearer-challenge': 'A 401 has no `WWW-Authenticate: Bearer` challenge.',
});

const only_rules = [...serverRules, ...challengeRules].map(({ id }) => id);

async function auditSoundShop(isPublic: boolean, rules: string[]) {
  const shop = hostTestStore({ store: { ...(findTestStore('flower-shop.local') as TestStore), hooks: linkingShop() } });
  const server = await startServer((seen) => shop(asRequest(seen, isPublic ? 'https://shop.example.com' : undefined)));
  const requestContext = testContext({ publicHosts: { 'shop.example.com': server } });
  const domain = isPublic ? 'shop.example.com' : server.origin;
  return {
    ...(await audit({ domain, only_rules: rules }, requestContext).finally(server.close)),
    requests: server.requests,
  };
}

test('a sound server that approves by itself passes, and its tokens are in no record', async () => {
  const { report, recording } = await auditSoundShop(false, only_rules);
  const inapplicable = ['oauth-providers', 'scope-enforced'];
  expect(report.passed.map(({ rule }) => rule)).toEqual(only_rules.filter((id) => !inapplicable.includes(id)));
  expect(toJson(recording)).not.toMatch(/(access|refresh)_[\da-f]{32}/);
});

test('a shop for members only raises nothing', async () => {
  const { report } = await audit({ domain: 'members-only.flower-shop.local', only_rules }, testContext());
  expect(report.findings).toEqual([]);
  expect(report.passed.map(({ rule }) => rule)).toEqual(expect.arrayContaining(['scope-enforced', 'bearer-challenge']));
});

test('a public store is sent no made-up token or signature, and no client is registered', async () => {
  const { report, requests } = await auditSoundShop(true, [...only_rules, ...signatureRules.map(({ id }) => id)]);
  expect(report.passed.map(({ rule }) => rule)).toEqual(expect.arrayContaining(['oauth-methods', 'bearer-challenge']));
  expect(requests.filter(({ headers }) => headers.authorization || headers.signature)).toEqual([]);
  expect(requests.filter(({ path, method }) => path.startsWith('/oauth') && method === 'POST')).toEqual([]);
});
