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
  'address-loses-apartment': 'destination-kept',
  'postal-code-is-number': 'destination-kept',
  'recipient-is-buyer': 'destination-kept',
  'address-merged': 'destination-kept',
  'refused-code-ends-list': 'discount-refused',
  'update-skips-unknown-item': 'unknown-item',
  'second-option-ignored': 'variant-selection',
  'filter-drops-query': 'search-query',
  'first-category-only': 'filter-category',
  'cursor-stuck-on-page-two': 'page-next',
  'tax-on-first-line': 'same-terms',
  'tax-before-discount': 'tax-follows',
  'shipping-not-converted': 'currency-stable',
  'stock-checked-on-create': 'status-follows',
  'stock-error-sticks': 'status-follows',
  'read-loses-apartment': 'read-back',
  'order-promises-standard': 'order-matches',
  'order-expects-first-line': 'order-matches',
  'pickup-order-shipped': 'order-matches',
  'signals-ignore-stock': 'option-signals',
  'canceled-cart-converts': 'cart-gone',
  'payment-key-ignores-checkout': 'idempotent-conflict',
  'refused-update-half-stored': 'read-back',
  'review-skipped-by-complete': 'complete-unready',
  'one-webhook-id': 'webhook-headers',
  'error-path-one-based': 'message-path',
  'decline-keeps-stock': 'decline-stock',
};

/** These break no MUST, and a store may mean to do what they do or may only be slow. Every other bug fails the audit. */
const WARNINGS = [
  'webhook-5xx-not-retried',
  'search-shows-base-price',
  'next-page-unfiltered',
  'availability-of-product',
  'filter-in-default-currency',
  'lookup-not-converted',
  'filter-drops-query',
  'first-category-only',
  'tax-before-discount',
  'shipping-not-converted',
  'signals-ignore-stock',
  'canceled-cart-converts',
  'decline-keeps-stock',
];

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
  return { rules: report.findings.map(({ rule, severity }) => `${severity} ${rule}`), hits: shop.hits() };
}

test('a bug that changes nothing raises none of these rules', async () => {
  const harmless = { id: 'none', title: 'None', spec: '', mutation: () => ({}) };
  expect(await auditWith(harmless, [...new Set(Object.values(FOUND_BY))])).toEqual({ rules: [], hits: 0 });
});

test.each(storeBugs.map((bug) => [bug.id, bug] as const))('%s', async (id, bug) => {
  const { rules, hits } = await auditWith(bug, [FOUND_BY[id]]);
  expect(hits, 'how often the audit drove the store into the bug').toBeGreaterThan(0);
  expect(rules).toContain(`${WARNINGS.includes(id) ? 'warning' : 'error'} ${FOUND_BY[id]}`);
});
