import { describe, expect, test } from 'vitest';
import { auditLines } from '../../../cli/output/audit.ts';
import { discoverLines } from '../../../cli/output/discover.ts';
import { audit } from '../../../workers/core/audit/audit.ts';
import { RULES } from '../../../workers/core/audit/rules.ts';
import { discover } from '../../../workers/core/inspect/discover.ts';
import { DOCUMENTS } from '../../../workers/core/reporters/documents.ts';
import { fixFirst } from '../../../workers/core/reporters/summary.ts';
import { hostingOf, MERCHANT_RULES, PURCHASE_RULES, SERVING_RULES } from '../../../workers/core/rules/owners.ts';
import { testContext } from '../../support/environment.ts';
import type { Tamper } from '../../support/members.ts';
import { SHOP_HOST, serveShopifyLike } from '../../support/shopify-like.ts';

const domain = 'www.example.com';

async function auditWith(tamper: Tamper, only_rules: string[]) {
  const { publicHosts } = await serveShopifyLike(tamper);
  const { report } = await audit({ domain, only_rules }, testContext({ publicHosts }));
  const owners = Object.fromEntries(report.findings.map(({ rule, owner }) => [rule, owner?.area ?? owner?.party]));
  return { report, owners };
}

test('every rule that is named exists', () => {
  const ids = new Set(RULES.map(({ id }) => id));
  const named = [...Object.values(MERCHANT_RULES).flat(), ...SERVING_RULES, ...PURCHASE_RULES];
  expect(named.filter((id) => !ids.has(id))).toEqual([]);
});

test("the merchant's own findings are told from Shopify's, in every format, and both fail the audit", async () => {
  const { report, owners } = await auditWith(
    async ({ path }, own) => {
      if (path.startsWith('/policies/')) return new Response(null, { status: 404 });
      const reply = await own();
      const text = (await reply.text()).replaceAll('Express delivery', 'Standard delivery');
      return new Response(text || null, reply);
    },
    ['reply-schema', 'option-titles', 'policy-link-opens'],
  );
  expect(owners).toEqual({ 'reply-schema': 'platform', 'option-titles': 'shipping', 'policy-link-opens': 'policies' });
  expect(fixFirst(report)).toContain('Standard delivery');
  const texts = [auditLines(report, []).join(' '), ...Object.values(DOCUMENTS).map(({ write }) => write(report, []))];
  for (const text of texts)
    expect(text).toMatch(/(?=.*Only Shopify can fix this)(?=.*Yours to fix, in your shipping)/s);
});

test("an error that only Shopify can fix still fails the audit, and is nobody's first thing to fix", async () => {
  const { report } = await auditWith(() => undefined, ['reply-schema']);
  expect(report).toMatchObject({ verdict: 'fail', grade: 'B', commerce_platform: { name: 'Shopify' } });
  expect(fixFirst(report)).toBeUndefined();
});

test.each<[string, string, Tamper]>([
  [
    'no rate for the address',
    'shipping',
    (seen) => void Object.assign(seen, { body: seen.body.replace(/(?<="address_country":")\w+/g, 'AQ') }),
  ],
  [
    'a crash',
    'platform',
    ({ json }) => (json?.params?.name === 'update_checkout' ? new Response(null, { status: 500 }) : undefined),
  ],
])('a journey that ends at %s is put down to %s', async (_, whose, tamper) => {
  expect((await auditWith(tamper, ['journey'])).owners).toEqual({ journey: whose });
});

test("a headless storefront that serves no profile is the merchant's to fix", async () => {
  const notFound = () =>
    new Response('No such page', { status: 404, headers: { 'powered-by': 'Shopify, Oxygen, Hydrogen' } });
  expect((await auditWith(notFound, ['profile-readable'])).owners).toEqual({ 'profile-readable': 'domain' });
});

describe('the health check', () => {
  async function checksWith(headers: Record<string, string>, change = (text: string) => text) {
    const { publicHosts } = await serveShopifyLike(
      async (_, own) => new Response(change(await (await own()).text()), { headers }),
    );
    const reply = await discover({ domain }, testContext({ publicHosts }));
    const owned = reply.health?.checks.flatMap(({ id, owner }) => (owner ? [[id, owner.area ?? owner.party]] : []));
    return { owners: Object.fromEntries(owned ?? []), printed: discoverLines(reply, '').join(' ') };
  }

  test('blames the server that answered for how the profile is sent', async () => {
    expect((await checksWith({ 'powered-by': 'Shopify' })).owners).toMatchObject({ 'cache-control': 'platform' });
    const { owners, printed } = await checksWith({});
    expect(owners).toMatchObject({ 'cache-control': 'domain', 'same-release': 'platform' });
    expect(printed).toMatch(/Only Shopify can fix this.*in front of Shopify.*This store runs on Shopify/s);
  });

  test("blames the merchant for a profile of their own that points at Shopify's endpoint", async () => {
    const { owners } = await checksWith({}, (text) => text.replaceAll('dev.shopify.catalog', 'com.example.catalog'));
    expect(owners).toMatchObject({ 'same-release': 'profile' });
  });
});

test.each<[string, string[], string[], boolean]>([
  ["an endpoint on Shopify's host", [`https://${SHOP_HOST}/api/ucp/mcp`], [], true],
  ["Shopify's path and capability", ['https://example.com/api/ucp/mcp'], ['dev.shopify.catalog'], true],
  ['its path alone', ['https://example.com/api/ucp/mcp'], [], false],
  ['its capability alone', ['https://example.com/mcp'], ['dev.shopify.catalog'], false],
  ['a host that only looks like it', ['https://myshopify.com.example.com/api/ucp/mcp'], [], false],
  ["an app's proxy", [`https://${SHOP_HOST}/apps/ucp/mcp`], [], false],
  [
    "a second endpoint that is not Shopify's",
    [`https://${SHOP_HOST}/api/ucp/mcp`, 'https://example.com/mcp'],
    [],
    false,
  ],
])('recognises Shopify by %s: %j %j %s', (_, endpoints, names, isShopify) => {
  const ucp = {
    version: '2026-08-25',
    services: { 'dev.ucp.shopping': endpoints.map((endpoint) => ({ transport: 'mcp', endpoint })) },
    capabilities: Object.fromEntries(names.map((name) => [name, [{}]])),
    payment_handlers: { 'dev.shopify.shop_pay': [{ id: 'shop_pay' }] },
  };
  expect(hostingOf({ ucp }) !== undefined).toBe(isShopify);
});
