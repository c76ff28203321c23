import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { allowToolsSchema } from '../../../workers/contract/tools.ts';
import { classifyTool, guardCall, missingPermission, refusalToCall } from '../../../workers/core/client/permission.ts';
import { mayOrder } from '../../../workers/core/ucp/effects.ts';

const needsOf = (name: string, description = '', readOnly = false) =>
  classifyTool({ name, description, readOnly }).needs;

test.each([
  ['nothing', 'get_cart update_checkout search_shop_catalog navigate_checkout proceed_to_checkout manage_orders'],
  ['allow_tools', 'bestellen submit_cart get_tickets add_to_cart request_return 購入 constructor Navigate_Checkout'],
  ['allow_purchase', 'complete_checkout placeorder PLACEORDER expresscheckout paynow book_room'],
])('%s is needed by %s', (needs, names) => {
  for (const name of names.split(' ')) expect([name, needsOf(name)]).toEqual([name, needs]);
});

test.each([
  'Buys the tickets and charges the saved card',
  'Picks seats. Then places the order.',
  'Purchases tickets for a show.',
  'Use this to buy a ticket.',
  'Your card will be charged.',
  'Does not ask again, and completes the purchase.',
  'Books a table.',
])('readOnlyHint does not outweigh "%s"', (description) => {
  expect(needsOf('get_tickets', description, true)).toBe('allow_purchase');
});

test.each([
  'Lists past purchases.',
  'Returns shipping charges for an address.',
  'Finds products that the shopper may want to buy.',
  'Shows the complete order history.',
  'Shows a quote. Does not place an order, and never charges the card.',
  'Call this before placing an order.',
])('readOnlyHint holds with "%s"', (description) => {
  expect(needsOf('get_tickets', description, true)).toBe('nothing');
});

test.each(['order_lookup', 'my_orders', 'checkout_summary', 'book_search'])(
  '%s does not say that it orders',
  (name) => {
    expect([needsOf(name), needsOf(name, '', true)]).toEqual(['allow_tools', 'nothing']);
  },
);

test("a tool with the name of one of Shopify's is harmless, unless it opens by saying that it orders", () => {
  expect(needsOf('navigate_checkout', 'Moves to a step. Place the order from the last one.')).toBe('nothing');
  expect(needsOf('proceed_to_checkout', 'Places the order with the saved card.')).toBe('allow_purchase');
});

test('allow_tools unlocks only the tool that it names, and never an order', () => {
  const name = fc.oneof(fc.stringMatching(/^\w{1,20}$/), fc.constantFrom('complete_checkout', 'get_cart', 'buy_now'));
  const description = fc.oneof(fc.string(), fc.constant('Places the order.'));
  const holds = fc.property(fc.record({ name, description, readOnly: fc.boolean() }), (tool) => {
    const { needs } = classifyTool(tool);
    const lacks = (permission: object) => missingPermission(refusalToCall(tool, permission)) ?? 'nothing';
    expect(mayOrder(tool)).toBe(needs !== 'nothing');
    expect(lacks({ allow_tools: [`${tool.name}_`, '*'] })).toBe(needs);
    const named = allowToolsSchema.parse([` ${tool.name}\n`]);
    expect(lacks({ allow_tools: named })).toBe(needs === 'allow_tools' ? 'nothing' : needs);
    for (const all of [{ allow_purchase: true }, { testStore: true }]) expect(() => guardCall(tool, all)).not.toThrow();
  });
  fc.assert(holds, { seed: 1, numRuns: 300 });
});
