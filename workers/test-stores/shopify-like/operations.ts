import { z } from 'zod';
import { CART, CHECKOUT, LOOKUP, ORDER, SEARCH } from '../flower-shop/capabilities.ts';
import { cancelCart, createCart, getCart, updateCart } from '../flower-shop/cart.ts';
import { getProduct, lookupCatalog, searchCatalog } from '../flower-shop/catalog.ts';
import { cancelCheckout, createCheckout, getCheckout, updateCheckout } from '../flower-shop/checkout.ts';
import * as own from '../flower-shop/inputs.ts';
import { errorMessage, Rejection } from '../kit/errors.ts';
import { text } from '../kit/inputs.ts';
import type { Dealing, Operation } from '../kit/merchant.ts';
import { cartOf, checkoutOf } from './baskets.ts';
import { ASK, LOCATION_LOOKUP, LOCATION_SEARCH } from './capabilities.ts';
import { productOf } from './catalog.ts';
import { askBusiness, lookupLocations, searchLocations } from './common.ts';
import { ownId } from './ids.ts';
import * as inputs from './inputs.ts';
import { ownRequest } from './requests.ts';

const INELIGIBLE = errorMessage(
  'checkout_completion_ineligible',
  'This token may not complete a checkout. Send the buyer to continue_url.',
  undefined,
  'requires_buyer_review',
);

/** Only completing demands an idempotency key. */
function tool<Shape extends z.ZodRawShape>(
  capability: string,
  name: string,
  description: string,
  shape: Shape,
  run: (input: z.infer<z.ZodObject<Shape>>, dealing: Dealing) => object,
): Operation {
  const write = name.startsWith('complete_') ? 'final' : 'write';
  const effect = /^(create|update|cancel|complete)_/.test(name) ? write : 'read';
  return { name, description, capability, effect, input: z.object(shape), output: {}, run } as Operation;
}

const cartId = { id: text('With its key: gid://shopify/Cart/…?key=….') };
const checkoutId = { id: text('With its key: gid://shopify/Checkout/…?key=….') };

export const operations: Operation[] = [
  tool(
    SEARCH,
    'search_catalog',
    'Search the products, a page at a time.',
    { catalog: inputs.search },
    ({ catalog }, dealing) => {
      const inStock = catalog.filters?.available ?? true;
      const { products, pagination, messages } = searchCatalog(ownRequest(own.searchInput, catalog), dealing, {
        inStock,
      });
      return {
        products: products.map((each) => productOf(each, dealing)),
        pagination: { ...pagination, total_count: undefined },
        messages,
      };
    },
  ),
  tool(
    LOOKUP,
    'lookup_catalog',
    'Look up products or variants, ten at most.',
    { catalog: inputs.lookup },
    ({ catalog }, dealing) => {
      const { products, messages } = lookupCatalog(ownRequest(own.lookupInput, catalog), dealing);
      return { products: products.map((each) => productOf(each, dealing)), messages };
    },
  ),
  tool(
    LOOKUP,
    'get_product',
    'Read one product, with its options and variants.',
    { catalog: inputs.product },
    ({ catalog }, dealing) => {
      const { product, messages } = getProduct(ownRequest(own.productInput, catalog), dealing);
      return { product: productOf(product, dealing), messages };
    },
  ),
  tool(CART, 'create_cart', 'Start a cart with some variants.', { cart: inputs.newCart }, ({ cart }, dealing) =>
    cartOf(createCart(ownRequest(own.cartInput, cart), dealing), dealing),
  ),
  tool(CART, 'get_cart', 'Read a cart as it is now.', cartId, ({ id }, dealing) =>
    cartOf(getCart(ownId(id), dealing), dealing),
  ),
  tool(
    CART,
    'update_cart',
    'Replace the contents of a cart.',
    { ...cartId, cart: inputs.changed },
    ({ id, cart }, dealing) => cartOf(updateCart(ownId(id), ownRequest(own.cartInput, cart), dealing), dealing),
  ),
  tool(CART, 'cancel_cart', 'Discard a cart.', cartId, ({ id }, dealing) =>
    cartOf(cancelCart(ownId(id), dealing), dealing),
  ),
  tool(
    CHECKOUT,
    'create_checkout',
    'Start a checkout. Its messages say what it lacks.',
    { checkout: inputs.newCheckout },
    ({ checkout }, dealing) => checkoutOf(createCheckout(ownRequest(own.newCheckoutInput, checkout), dealing), dealing),
  ),
  tool(CHECKOUT, 'get_checkout', 'Read a checkout as it is now.', checkoutId, ({ id }, dealing) =>
    checkoutOf(getCheckout(ownId(id), dealing), dealing),
  ),
  tool(
    CHECKOUT,
    'update_checkout',
    'Replace the contents of a checkout.',
    { ...checkoutId, checkout: inputs.changed },
    ({ id, checkout }, dealing) =>
      checkoutOf(updateCheckout(ownId(id), ownRequest(own.checkoutInput, checkout), dealing), dealing),
  ),
  tool(
    CHECKOUT,
    'complete_checkout',
    'Pay for a checkout, with a token that may.',
    { ...checkoutId, checkout: inputs.payment },
    ({ id }, dealing) => checkoutOf(getCheckout(ownId(id), dealing), dealing, INELIGIBLE),
  ),
  tool(CHECKOUT, 'cancel_checkout', 'Abandon a checkout.', checkoutId, ({ id }, dealing) =>
    checkoutOf(cancelCheckout(ownId(id), dealing), dealing),
  ),
  tool(ORDER, 'get_order', 'Read an order, with a token that may.', { id: text('gid://shopify/Order/….') }, () => {
    throw new Rejection('orders_not_allowed', 'This token may not read orders.');
  }),
  tool(ASK, 'ask_business', 'Ask the shop about delivery or refunds.', { ask: inputs.question }, ({ ask }, dealing) =>
    askBusiness(ask.query, dealing),
  ),
  tool(
    LOCATION_SEARCH,
    'search_locations',
    "Search the shop's branches.",
    { location: inputs.locationSearch },
    ({ location }) => searchLocations(location.query),
  ),
  tool(
    LOCATION_LOOKUP,
    'lookup_locations',
    'Look up branches by their ids.',
    { location: inputs.locationLookup },
    ({ location }) => lookupLocations(location.ids),
  ),
];
