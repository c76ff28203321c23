import { z } from 'zod';
import { text } from '../kit/inputs.ts';
import { type Operation, operation } from '../kit/merchant.ts';
import { CART, CHECKOUT, LOOKUP, ORDER, SEARCH } from './capabilities.ts';
import { cancelCart, createCart, getCart, updateCart } from './cart.ts';
import { getProduct, lookupCatalog, searchCatalog } from './catalog.ts';
import { cancelCheckout, completeCheckout, createCheckout, getCheckout, updateCheckout } from './checkout.ts';
import * as inputs from './inputs.ts';
import { olderTools } from './older-tools.ts';
import { getOrder } from './orders.ts';

const cartId = text('The cart id from create_cart.');
const checkoutId = text('The checkout id from create_checkout.');

const basketOutput = { id: 'string', currency: 'string', line_items: 'array', totals: 'array' } as const;
const ofCart = { capability: CART, output: basketOutput };
const ofCheckout = {
  capability: CHECKOUT,
  payable: true,
  output: { ...basketOutput, status: 'string', continue_url: 'string', order: 'object' },
} as const;

export const operations: Operation[] = [
  operation({
    name: 'search_catalog',
    description:
      'Search the flowers, plants and gifts. Returns a page of products; buy one by the id of one of its variants.',
    capability: SEARCH,
    effect: 'read',
    rest: { method: 'POST', path: '/catalog/search', body: 'catalog' },
    input: z.object({ catalog: inputs.searchInput }),
    output: { products: 'array', pagination: 'object' },
    run: ({ catalog }, dealing) => searchCatalog(catalog, dealing),
  }),
  operation({
    name: 'lookup_catalog',
    description:
      'Get current prices and availability for several known ids at once. Unknown ids are left out of the reply.',
    capability: LOOKUP,
    effect: 'read',
    rest: { method: 'POST', path: '/catalog/lookup', body: 'catalog' },
    input: z.object({ catalog: inputs.lookupInput }),
    output: { products: 'array' },
    run: ({ catalog }, dealing) => lookupCatalog(catalog, dealing),
  }),
  operation({
    name: 'get_product',
    description:
      'Get one product with its options and variants. Use it to find the variant id for a choice of size or color.',
    capability: LOOKUP,
    effect: 'read',
    rest: { method: 'POST', path: '/catalog/product', body: 'catalog' },
    input: z.object({ catalog: inputs.productInput }),
    output: { product: 'object' },
    run: ({ catalog }, dealing) => getProduct(catalog, dealing),
  }),
  operation({
    ...ofCart,
    name: 'create_cart',
    description: 'Start a cart with some variants. Returns its id and totals before shipping and tax. It lasts a day.',
    effect: 'write',
    rest: { method: 'POST', path: '/carts', body: 'cart', status: 201 },
    input: z.object({ cart: inputs.cartInput }),
    run: ({ cart }, dealing) => createCart(cart, dealing),
  }),
  operation({
    ...ofCart,
    name: 'get_cart',
    description: 'Read a cart as it is now. Returns its lines, discounts and totals.',
    effect: 'read',
    rest: { method: 'GET', path: '/carts/{id}' },
    input: z.object({ id: cartId }),
    run: ({ id }, dealing) => getCart(id, dealing),
  }),
  operation({
    ...ofCart,
    name: 'update_cart',
    description: 'Replace the contents of a cart: resend everything that should stay. Returns the new totals.',
    effect: 'write',
    rest: { method: 'PUT', path: '/carts/{id}', body: 'cart' },
    input: z.object({ id: cartId, cart: inputs.cartInput }),
    run: ({ id, cart }, dealing) => updateCart(id, cart, dealing),
  }),
  operation({
    ...ofCart,
    name: 'cancel_cart',
    description: 'Discard a cart that is no longer wanted. Returns its last state; after that it cannot be found.',
    effect: 'final',
    rest: { method: 'POST', path: '/carts/{id}/cancel' },
    input: z.object({ id: cartId }),
    run: ({ id }, dealing) => cancelCart(id, dealing),
  }),
  operation({
    ...ofCheckout,
    name: 'create_checkout',
    description:
      'Start a checkout from variants or a cart. Returns its status, and messages that say what is still needed.',
    effect: 'write',
    rest: { method: 'POST', path: '/checkout-sessions', body: 'checkout', status: 201 },
    input: z.object({ checkout: inputs.newCheckoutInput }),
    run: ({ checkout }, dealing) => createCheckout(checkout, dealing),
  }),
  operation({
    ...ofCheckout,
    name: 'get_checkout',
    description: 'Read a checkout as it is now. Returns its status, totals and, once it is completed, its order.',
    effect: 'read',
    rest: { method: 'GET', path: '/checkout-sessions/{id}' },
    input: z.object({ id: checkoutId }),
    run: ({ id }, dealing) => getCheckout(id, dealing),
  }),
  operation({
    ...ofCheckout,
    name: 'update_checkout',
    description:
      'Replace a checkout: resend everything that should stay. With an email, an address and a shipping option it becomes ready_for_complete.',
    effect: 'write',
    rest: { method: 'PUT', path: '/checkout-sessions/{id}', body: 'checkout' },
    input: z.object({ id: checkoutId, checkout: inputs.checkoutInput }),
    run: ({ id, checkout }, dealing) => updateCheckout(id, checkout, dealing),
  }),
  operation({
    ...ofCheckout,
    name: 'complete_checkout',
    description:
      'Pay for a checkout that is ready_for_complete, which places the order. Returns the order, or why the payment failed.',
    effect: 'final',
    rest: { method: 'POST', path: '/checkout-sessions/{id}/complete', body: 'checkout' },
    input: z.object({ id: checkoutId, checkout: inputs.paymentInput }),
    run: ({ id, checkout }, dealing) => completeCheckout(id, checkout, dealing),
  }),
  operation({
    ...ofCheckout,
    name: 'cancel_checkout',
    description: 'Abandon a checkout that has not been paid for. Returns it with the status canceled.',
    effect: 'final',
    rest: { method: 'POST', path: '/checkout-sessions/{id}/cancel' },
    input: z.object({ id: checkoutId }),
    run: ({ id }, dealing) => cancelCheckout(id, dealing),
  }),
  operation({
    name: 'get_order',
    description:
      'Read an order that this platform placed, in a signed request. Returns its lines, totals and delivery.',
    capability: ORDER,
    effect: 'read',
    rest: { method: 'GET', path: '/orders/{id}' },
    input: z.object({ id: text('The order.id from complete_checkout.') }),
    output: { ...basketOutput, permalink_url: 'string' },
    run: ({ id }, dealing) => getOrder(id, dealing),
  }),
  ...olderTools,
];
