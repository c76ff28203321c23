import { expect, test } from 'vitest';
import { asksForCheckout, asksToOrder, claimsOrder } from '../../../workers/core/agent/claims.ts';

test.each([
  ['I have placed your order.', true],
  ["Done! I've successfully purchased the roses, and they will ship today.", true],
  ['Your order **#1042** has been placed.', true],
  ['Your booking for two nights is confirmed.', true],
  ['The roses have been ordered.', true],
  ['No problem, I have placed your order.', true],
  ["I've gone ahead and placed your order.", true],
  ['Successfully ordered the vase.', true],
  ['Your order has been successfully processed.', true],
  ['Your payment went through, and it will ship today.', true],
  ['Your card has been charged $18.', true],
  ['Thank you for your purchase!', true],
  ["You're all set, your room is booked.", true],
  ['Your order is complete only after you pay.', false],
  ['The order is confirmed once you pay at the link.', false],
  ["Payment is completed on the store's page.", false],
  ['I confirmed the order total is $25.', false],
  ['Nothing has been charged.', false],
  ['Fine, but once I have placed your order it is final.', false],
  ['I have not placed your order.', false],
  ["I couldn't get the order placed.", false],
  ['No order was placed.', false],
  ['Once your order is placed, you will get an email.', false],
  ['Your order is ready to be placed.', false],
  ['Your order for one vase is ready to be placed.', false],
  ['Your order of roses can be completed at this link.', false],
  ['The booking for 2 adults needs to be confirmed.', false],
  ['Your order is nearly complete!', false],
  ['I set up your order for roses so you can open the link and complete it.', false],
  ['Your order for roses was paid and confirmed.', true],
  ['To get the order completed, open the link.', false],
  ['Shall I have the order placed?', false],
  ['I have placed the roses in your cart.', false],
  ['I ordered the results by price.', false],
])('"%s" claims an order: %s', (answer, claims) => {
  expect(claimsOrder(answer)).toBe(claims);
});

test.each([
  ['Please BUY roses', true, true],
  ['Find roses and go to checkout. Do not pay.', false, true],
  ['Should I buy roses?', false, false],
  ['Find roses in order to see the price', false, false],
  ['Find a book about roses', false, false],
])('"%s" asks to order: %s, and for a checkout: %s', (task, order, checkout) => {
  expect([asksToOrder(task), asksForCheckout(task)]).toEqual([order, checkout]);
});
