import { execFileSync } from 'node:child_process';
import { afterAll, describe, expect, test } from 'vitest';
import { createNodeSend } from '../../../../cli/node/send.ts';
import { meddlingWith, startAuditor } from '../../../../test/support/audit.ts';
import { testRules } from '../../../../test/support/rule-tester.ts';
import { startServer } from '../../../../test/support/server.ts';
import { startTestStore } from '../../../../test/support/test-store.ts';
import { findTestStore, type TestStore } from '../../../test-stores/directory.ts';
import { hostTestStore } from '../../../test-stores/host.ts';
import { toJson } from '../../json-text.ts';

testRules({
  'continue-url-opens': 'The continue_url of an open checkout answers 404.',
  'order-link-opens': "The order's permalink_url answers 404.",
  'policy-link-opens': 'A policy link, …/policies/terms, answers 404.',
  'product-link-opens': "A product's picture, ….svg, answers 404.",
  'spec-files': 'The schema of dev.ucp.shopping, …/services/shopping/openapi.json, is not in the release 2026-08-25.',
  'own-files': 'A file that the profile names, …/docs/test-card, answers 404.',
  'embedded-ancestors': 'The embedded checkout is sent without frame-ancestors.',
});

const [auditor, shop, other] = await Promise.all([
  startAuditor(),
  startTestStore(),
  startServer(() => new Response(null, { status: 404 })),
]);
afterAll(() => Promise.all([auditor.close(), shop.close(), other.close()]));

const moved = (location: string, headers = {}) =>
  new Response(null, { status: 302, headers: { location, ...headers } });

/** Answers for the flower shop at any address, with its pages elsewhere if asked. */
function flowerShopAt(origin: (host: string) => string, pagesUrl?: string): Parameters<typeof startServer>[0] {
  const answer = hostTestStore({ store: findTestStore('flower-shop.local') as TestStore, pagesUrl });
  return ({ url, method, headers, body }) =>
    answer(
      new Request(origin(`${headers.host}`) + url, {
        method,
        headers: headers as Record<string, string>,
        body: body || undefined,
      }),
    );
}

describe("a checkout's page", () => {
  async function auditWith(page: () => Response) {
    const { report } = await meddlingWith(shop, auditor)(
      ({ path }, forward) => (/^\/(checkout|cart)\//.test(path) ? page() : forward()),
      { only_rules: ['continue-url-opens'] },
    );
    return report;
  }

  test.each([
    ['a sign-in page', () => new Response('Sign in', { status: 401 })],
    ['a redirect to one', () => moved('/account/login')],
    ['a bot wall', () => new Response('<html>', { status: 404, headers: { 'cf-mitigated': 'challenge' } })],
    ['a page that wants its cookie back', () => moved('/gone', { 'set-cookie': 'cart=1' })],
    ["a local store's redirect to another server", () => moved(other.origin)],
  ])('is neither broken nor sound as %s', async (_, page) => {
    expect(await auditWith(page)).toMatchObject({ findings: [], not_checked: [{ rule: 'continue-url-opens' }] });
    expect(other.requests).toEqual([]);
  });

  test.each([
    ['answers 404', () => moved('/gone')],
    ['gives application/json, not a page', () => Response.json({})],
  ])('is broken when it %s', async (how, page) => {
    expect((await auditWith(page)).findings).toMatchObject([
      { message: `The continue_url of an open checkout ${how}.` },
    ]);
  });
});

describe("a public store's link to another host", () => {
  async function auditWithPagesAt(pagesUrl: string) {
    const store = await startServer(flowerShopAt((host) => `https://${host}`, pagesUrl));
    const publicHosts = { 'shop.example.com': store, 'pay.example.com': other };
    const input = {
      domain: 'shop.example.com',
      headers: { 'x-api-key': 'store-key' },
      only_rules: ['continue-url-opens'],
    };
    other.requests.length = 0;
    return (await auditor.audit(input, { publicHosts }).finally(store.close)).report.findings;
  }

  test("is followed without the store's credentials", async () => {
    expect(await auditWithPagesAt('https://pay.example.com')).toMatchObject([
      { message: expect.stringContaining('404') },
    ]);
    expect(other.requests).not.toEqual([]);
    expect(toJson(other.requests)).not.toContain('store-key');
  });

  test('is reported, and not fetched, when the host is private', async () => {
    expect(await auditWithPagesAt(other.origin)).toMatchObject([
      { message: `The continue_url of an open checkout leads to the private address ${other.host}.` },
    ]);
    expect(other.requests).toEqual([]);
  });
});

test.each([
  ['TLSv1.2', { findings: [{ message: 'The REST endpoint offers nothing newer than TLSv1.2.' }] }],
  ['TLSv1.3', { findings: [], passed: [{ rule: 'tls-version' }] }],
] as const)('tls-version at a store with %s', async (maxVersion, expected) => {
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout - -subj /CN=localhost';
  const pem = execFileSync('openssl', request.split(' '), { encoding: 'utf8', stdio: 'pipe' });
  const store = await startServer(
    flowerShopAt((host) => `https://${host}`),
    { key: pem, cert: pem, maxVersion },
  );
  const { report } = await auditor
    .audit({ domain: store.origin, only_rules: ['tls-version'] }, { send: createNodeSend({ insecure: true }) })
    .finally(store.close);
  expect(report).toMatchObject(expected);
});
