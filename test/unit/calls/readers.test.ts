import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { effectOf } from '../../../workers/core/ucp/effects.ts';
import { readErrorBody } from '../../../workers/core/ucp/messages.ts';
import { formatMoney, readMoney } from '../../../workers/core/ucp/money.ts';
import { payloadOf } from '../../../workers/core/ucp/payload.ts';
import { readProducts } from '../../../workers/core/ucp/products.ts';
import { readResource } from '../../../workers/core/ucp/resource.ts';

test.each([
  [2999, 'USD', '$29.99'],
  ['29.99', 'USD', '$29.99'],
  [{ amount: '1.15', currency: 'EUR' }, 'USD', '€1.15'],
  [{ amount: 1500, currency: 'JPY' }, null, '¥1,500'],
  ['118.0', 'VND', '₫118'],
  [1500, 'KWD', 'KWD 1.500'],
  [1500, 'IDR', 'IDR 15.00'],
  [-500, 'usd', '-$5.00'],
  ['0.125', 'USD', '$0.125'],
  [100, 'dollars', '1.00 dollars'],
  ['free', 'USD', 'free'],
  [null, 'USD', '–'],
])('%j in %s is shown as %s', (value, currency, shown) => {
  expect(formatMoney(value, currency).replace('\u00a0', ' ')).toBe(shown);
});

test('a decimal string is read exactly', () => {
  const exact = fc.property(fc.nat(10 ** 9), (cents) => {
    const decimal = `${Math.floor(cents / 100)}.${String(cents % 100).padStart(2, '0')}`;
    expect(readMoney(decimal, 'USD')?.amount).toBe(cents);
  });
  fc.assert(exact, { seed: 1, numRuns: 500 });
});

test.each([
  ['read', 'get_checkout get_order_status search_books list_purchases order_status shop_search'],
  ['write', 'create_checkout update_cart add_to_cart cancel_order start_checkout submit_inquiry echo'],
  ['order', 'complete_checkout completeCheckout COMPLETE-CHECKOUT place_order create_order buy_now checkout'],
  ['order', 'find_and_buy shop.pay submit_payment book_room reorder check_out one_click_checkout create_payment'],
])('%s: %s', (effect, names) => {
  for (const name of names.split(' ')) expect([name, effectOf(name)]).toEqual([name, effect]);
});

test('a description cannot lift the guard', () => {
  expect(effectOf('place_order', 'Read-only. Never places an order.')).toBe('order');
});

test.each([
  [{ messages: [{ code: 'NO', content: 'Nope' }] }],
  [{ detail: 'Nope' }],
  [{ detail: [{ loc: ['body', 'id'], msg: 'Nope' }] }],
  [{ error: 'Nope' }],
  [{ error: { message: 'Nope' } }],
  [{ code: 'no', content: 'Nope' }],
  ['Nope'],
])('the error body %j is read', (body) => {
  expect(readErrorBody(body)).toMatchObject([{ type: 'error', content: 'Nope' }]);
});

test('an empty id is no id, and a list price of 0 is no discount', () => {
  expect(readResource({ id: '', line_items: [] }).id).toBeNull();
  const [product] = readProducts({
    product: { description: { html: '<p>A &amp; B</p>' }, variants: [{ price: 5, list_price: 0 }] },
  });
  expect(product).toMatchObject({ description: 'A & B', variants: [{ listPrice: null }] });
});

test('no reader throws, whatever it is given', () => {
  const names =
    'id cart totals line_items item price amount currency messages products variants options content text error';
  const { json } = fc.letrec((tie) => ({
    json: fc.oneof(
      { maxDepth: 5 },
      fc.jsonValue({ maxDepth: 1 }),
      fc.array(tie('json'), { maxLength: 3 }),
      fc.dictionary(fc.constantFrom(...names.split(' ')), tie('json'), { maxKeys: 5 }),
    ),
  }));
  const total = fc.property(json, (value) => {
    for (const read of [payloadOf, readResource, readProducts, readErrorBody, formatMoney]) {
      expect(read(value)).toBeDefined();
    }
  });
  fc.assert(total, { seed: 1, numRuns: 500 });
});
