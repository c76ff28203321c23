import { describe, expect, test } from 'vitest';
import { startAuditor } from '../../../../test/support/audit.ts';
import { asRequest } from '../../../../test/support/members.ts';
import { testRules } from '../../../../test/support/rule-tester.ts';
import { startServer } from '../../../../test/support/server.ts';
import type { Loose } from '../../../../test/support/store-client.ts';
import { all, at, onReply } from '../../../test-stores/defects/defect.ts';
import { findTestStore, type TestStore } from '../../../test-stores/directory.ts';
import { hostTestStore } from '../../../test-stores/host.ts';
import { readResource } from '../../ucp/resource.ts';
import { differencesFrom } from './same-order.ts';

testRules({
  'order-matches': 'The checkout came to 2543, but its order to 2793.',
  'completed-final': 'update_checkout changed a completed checkout.',
  'order-private': "A request with another platform's profile and no credentials read the order.",
  'order-readable': 'The order just placed cannot be read. …',
  'order-consistent': 'A line with 0 of 1 fulfilled is fulfilled, not processing.',
  'unknown-order': 'get_order answered a made-up id with no error.',
});

test('an order that holds one of everything is found, though the journey buys only one', async () => {
  const hooks = onReply(/^get_order$/, (order) =>
    all(order, 'line_items').map((line) => Object.assign(at(line, 'quantity'), { total: 1 })),
  );
  const shop = hostTestStore({ store: { ...(findTestStore('flower-shop.local') as TestStore), hooks } });
  const [server, auditor] = await Promise.all([startServer((seen) => shop(asRequest(seen))), startAuditor()]);
  const input = { domain: server.origin, sandbox: true, payment: { token: 'tok_visa' }, only_rules: ['order-matches'] };
  const { report } = await auditor.audit(input).finally(() => Promise.all([server.close(), auditor.close()]));
  expect(report.findings).toMatchObject([
    { impact: 'money', message: expect.stringMatching(/had 2 of .*, but its order has 1/) },
  ]);
});

describe('an order against its checkout', () => {
  const totals = () => [
    { type: 'subtotal', amount: 2000 },
    { type: 'tax', amount: 100 },
    { type: 'total', amount: 2100 },
  ];
  const line = (quantity: unknown) => ({
    id: 'a',
    item: { id: 'rose', price: 1000 },
    quantity,
    totals: [{ type: 'total', amount: 2000 }],
  });
  const address = { street_address: '1 Main St', postal_code: '62701', address_country: 'US' };
  const link = 'https://shop.example/orders/1';
  const checkout = readResource({
    id: 'chk',
    currency: 'USD',
    line_items: [line(2)],
    totals: totals(),
    fulfillment: {
      methods: [{ type: 'shipping', destinations: [{ id: 'd', ...address }], selected_destination_id: 'd' }],
    },
    order: { id: 'ord', permalink_url: link },
  });
  function said(change: (order: Loose) => unknown) {
    const fulfillment = { expectations: [{ method_type: 'shipping', destination: { ...address } }] };
    const ids = { id: 'ord', checkout_id: 'chk', permalink_url: link };
    const order = {
      ...ids,
      currency: 'USD',
      line_items: [line({ total: 2, fulfilled: 0 })],
      totals: totals(),
      fulfillment,
    };
    change(order);
    return differencesFrom(checkout, order).map(({ message }) => message);
  }
  const set = Object.assign;

  test.each<[string, (order: Loose) => unknown]>([
    ['another id', (order) => set(order, { id: 'other' })],
    ['another checkout', (order) => set(order, { checkout_id: 'other' })],
    ['in EUR', (order) => set(order, { currency: 'EUR' })],
    ['lacks rose', (order) => order.line_items.pop()],
    ['has vase', (order) => order.line_items.push({ item: { id: 'vase' } })],
    ['had 2 of rose, but its order has 1', (order) => set(order.line_items[0].quantity, { total: 1 })],
    ['but 900 in its order', (order) => set(order.line_items[0].item, { price: 900 })],
    ['total of rose was 2000', (order) => set(order.line_items[0].totals[0], { amount: 1000 })],
    ['tax was 100', (order) => set(order.totals[1], { amount: 0 })],
    ['another `postal_code`', (order) => set(order.fulfillment.expectations[0].destination, { postal_code: '94103' })],
    ['for pickup', (order) => set(order.fulfillment.expectations[0], { method_type: 'pickup' })],
    ['another `permalink_url`', (order) => set(order, { permalink_url: 'https://shop.example/orders/2' })],
  ])('differs: %s', (words, change) => expect(said(change)).toEqual([expect.stringContaining(words)]));

  test.each<[string, (order: Loose) => unknown]>([
    [
      'a tidied address',
      (order) =>
        set(order.fulfillment.expectations[0].destination, {
          postal_code: '62701-1234',
          street_address: '1 MAIN STREET',
        }),
    ],
    ['a key in the link', (order) => set(order, { permalink_url: `${link}?key=abc` })],
    ['a total left out', (order) => order.totals.splice(1, 1)],
    ['a free gift', (order) => order.line_items.push({ item: { id: 'card' }, totals: [{ type: 'total', amount: 0 }] })],
    [
      'a line split in two',
      (order) => set(order, { line_items: [1, 1].map((total) => ({ item: { id: 'rose' }, quantity: { total } })) }),
    ],
    [
      'a later refund',
      (order) =>
        set(order, {
          adjustments: [{}],
          totals: [{ type: 'total', amount: 1050 }],
          line_items: [line({ original: 2, total: 1 })],
        }),
    ],
  ])('agrees with %s', (_, change) => expect(said(change)).toEqual([]));
});
