import { afterAll, expect, test } from 'vitest';
import { startAuditor } from '../../support/audit.ts';
import { storeBugs } from '../../support/store-bugs/all.ts';
import { type StoreBug, startBuggyShop } from '../../support/store-bugs/bug.ts';

const FOUND_BY: Record<string, string> = {
  'stale-line-total': 'line-total',
  'update-merges-lines': 'update-replaces',
  'stale-checkout-read': 'read-back',
  'stock-unchecked-on-update': 'sold-out',
  'cancel-after-completion': 'completed-uncancelable',
  'price-from-update': 'caller-price',
  'buyer-from-last-checkout': 'basket-isolated',
  'conversion-loses-quantity': 'cart-converts',
  'cart-update-forgets-checkout': 'cart-converts-once',
  'cart-cannot-be-emptied': 'update-replaces',
  'code-stacks-by-case': 'discount-once',
  'codes-cannot-be-cleared': 'discount-cleared',
  'discount-amount-frozen': 'discount-recomputed',
  'conversion-loses-codes': 'discount-carried',
  'first-shipping-price-sticks': 'shipping-charged',
  'address-edit-ignored': 'destination-kept',
  'late-line-not-shipped': 'lines-delivered',
  'first-destination-wins': 'destination-kept',
  'second-attempt-not-charged': 'payment-declined',
  'key-ignores-checkout-id': 'idempotent-conflict',
  'decline-echoes-credential': 'credential-echo',
  'completion-race': 'complete-once',
  'order-loses-discount': 'order-matches',
  'rest-orders-unauthenticated': 'order-private',
  'webhook-5xx-not-retried': 'webhook-retry',
  'cursor-skips-one': 'page-gap',
  'lookup-repeats-product': 'lookup-once',
  'search-shows-base-price': 'catalog-agrees',
  'continue-url-has-cart-id': 'continue-url-opens',
  'escalation-without-url': 'escalation-url',
  'quantity-cut-silently': 'over-stock',
  'stock-error-on-wrong-line': 'message-path',
  'currency-relabelled': 'currency-stable',
  'discount-kept-per-checkout': 'discount-recomputed',
  'minimum-spend-checked-once': 'discount-recomputed',
  'decline-quotes-token': 'credential-echo',
  'order-loses-apartment': 'order-matches',
  'order-ships-one-of-each': 'order-consistent',
  'next-page-unfiltered': 'filter-category',
  'availability-of-product': 'variant-accepted',
  'stock-checked-per-line': 'over-stock',
  'express-charge-sticks': 'shipping-charged',
  'pickup-charge-sticks': 'shipping-charged',
  'order-ships-to-first': 'order-matches',
  'digest-of-escaped-json': 'webhook-signature',
  'filter-in-default-currency': 'filter-price',
  'tax-ignores-quantity': 'tax-follows',
  'declined-credential-kept': 'credential-echo',
  'order-ships-to-old-address': 'order-matches',
  'order-in-default-currency': 'order-matches',
  'lookup-not-converted': 'catalog-agrees',
};

const SANDBOX = {
  sandbox: true,
  discount_codes: ['WELCOME10', 'BLOOM5'],
  payment: { token: 'tok_visa' },
  declined_payment: { token: 'tok_decline' },
};

const auditor = await startAuditor();
afterAll(() => auditor.close());

async function auditWith(bug: StoreBug, only_rules: string[]) {
  const shop = await startBuggyShop(bug);
  const { report } = await auditor.audit({ domain: shop.origin, ...SANDBOX, only_rules }).finally(shop.close);
  return { rules: report.findings.map(({ rule }) => rule), hits: shop.hits() };
}

test('a bug that changes nothing raises none of these rules', async () => {
  const harmless = { id: 'none', title: 'None', spec: '', mutation: () => ({}) };
  expect(await auditWith(harmless, [...new Set(Object.values(FOUND_BY))])).toEqual({ rules: [], hits: 0 });
});

test.each(storeBugs.map((bug) => [bug.id, bug] as const))('%s', async (id, bug) => {
  const { rules, hits } = await auditWith(bug, [FOUND_BY[id]]);
  expect(hits, 'how often the audit drove the store into the bug').toBeGreaterThan(0);
  expect(rules).toContain(FOUND_BY[id]);
});
