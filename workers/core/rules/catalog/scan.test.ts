import { afterAll, expect, test } from 'vitest';
import { meddlingWith, startAuditor } from '../../../../test/support/audit.ts';
import { testRules } from '../../../../test/support/rule-tester.ts';
import { startTestStore } from '../../../../test/support/test-store.ts';
import { judge } from '../../audit/judge.ts';
import { fromJson, toJson } from '../../json-text.ts';
import { runAtOnce } from '../../slices.ts';
import { readArtifacts } from '../artifacts.ts';
import { productsCovered } from './coverage.ts';

const messages = {
  'catalog-ids': 'Two products have the variant id moth-orchid-terracotta.',
  'catalog-pages': 'The pages end after 16 products, but total_count is 20.',
};
testRules(messages, { deep: true });

const [auditor, shop] = await Promise.all([startAuditor(), startTestStore()]);
afterAll(() => Promise.all([auditor.close(), shop.close()]));

const SIZE = 1000;
const input = { deep: true, only_rules: ['catalog-ids', 'catalog-pages', 'price-range', 'reply-schema'] };

function listing(index: number) {
  const [price, description] = [{ amount: 100, currency: 'USD' }, { plain: 'Fresh. '.repeat(300) }];
  const variants = [{ id: `v${index}`, title: 'One', description, price: { ...price } }];
  return { id: `p${index}`, title: `Product ${index}`, description, price_range: { min: price, max: price }, variants };
}

type Page = { products: ReturnType<typeof listing>[]; pagination: object };

/** The shop over REST alone, with a large catalog behind the search that lists everything. */
function auditLarge(change: (page: Page, start: number) => unknown = () => {}) {
  return meddlingWith(shop, auditor)(async ({ path, json }, forward) => {
    if (path === '/.well-known/ucp') {
      const profile = await (await forward()).json();
      profile.ucp.services['dev.ucp.shopping'].shift();
      return profile;
    }
    if (json?.filters?.price?.min !== 0) return forward();
    const start = Number(json.pagination.cursor ?? 0);
    const end = start + json.pagination.limit;
    const products = Array.from({ length: end - start }, (_, index) => listing(start + index));
    const page = { products, pagination: { has_next_page: end < SIZE, cursor: `${end}`, total_count: SIZE } };
    change(page, start);
    return { ucp: { version: '2026-08-25', capabilities: {} }, ...page };
  }, input);
}

test('every product is read, and only the page with a fault is kept, to be judged again offline', async () => {
  const { report, recording } = await auditLarge(({ products }, start) => {
    if (start >= 800) products[7].variants[0].price.amount = 999;
    if (start === 950) products[0].variants[0].id = 'v3';
  });
  expect(report.findings.map(({ message }) => message)).toEqual([
    'Two products have the variant id v3.',
    '"Product 807" ranges from 100 to 100, but has a variant at 999.',
  ]);
  const file = toJson(recording);
  expect(new Set(file.match(/Product \d+/g)).size).toBe(50);
  expect(judge(fromJson(file), input)).toEqual(report);
  const artifacts = runAtOnce(readArtifacts(recording, recording.store as NonNullable<typeof recording.store>, []));
  expect(productsCovered(artifacts)).toEqual({ products_checked: SIZE, products_total: SIZE });
});

test.each<[string, Parameters<typeof auditLarge>[0]]>([
  ['The product p0 is listed twice.', (page) => Object.assign(page.pagination, { cursor: '0' })],
  [
    'Pages go on with nothing in them after 50 products.',
    (page, start) => start > 0 && Object.assign(page, { products: [] }),
  ],
])('a cursor that leads nowhere ends the scan: %s', async (message, change) => {
  const { report, recording } = await auditLarge(change);
  expect(report.findings).toMatchObject([{ rule: 'catalog-pages', message }]);
  expect(recording.calls.filter(({ scenario }) => scenario === 'scan')).toHaveLength(6);
  expect(report.not_checked).toMatchObject([{ rule: 'catalog-ids', reason: expect.stringContaining('as far as 50') }]);
});
