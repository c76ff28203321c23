import { protocolError, Rejection } from '../kit/errors.ts';
import type { Dealing } from '../kit/merchant.ts';
import { charge, receiptFor } from '../kit/payment.ts';
import { HOUR_MS, load, newId, save } from '../kit/records.ts';
import { type Basket, basketFrom, variantOf } from './basket.ts';
import { FULFILLMENT } from './capabilities.ts';
import { loadCart } from './cart.ts';
import { type Checkout, type CheckoutView, checkoutView, closedAs } from './checkout-view.ts';
import type { CheckoutInput, NewCheckoutInput, PaymentInput } from './inputs.ts';
import { placeOrder, subscribe } from './orders.ts';
import { type Shipping, shippingFrom, unknownDestination } from './shipping.ts';
import { takeFromStock } from './stock.ts';

const LIFETIME_MS = 6 * HOUR_MS;

export function createCheckout(input: NewCheckoutInput, dealing: Dealing): CheckoutView {
  if (input.cart_id !== undefined) return convertCart(input.cart_id, input, dealing);
  const { line_items } = input;
  if (!line_items) throw protocolError('invalid_request', 'Invalid arguments. checkout.line_items: Required');
  return keep(newCheckout(basketFrom({ ...input, line_items }, dealing), input, dealing), dealing);
}

/** The cart's contents win over the request's, and a cart has one open checkout at a time. */
function convertCart(cartId: string, input: NewCheckoutInput, dealing: Dealing): CheckoutView {
  const cart = loadCart(cartId, dealing);
  const earlier = dealing.storage.get<Checkout>(`checkout/${cart.checkoutId}`);
  const open = earlier && isOpen(earlier, dealing) ? earlier : undefined;
  const { lines, currency, context } = cart;
  const codes = cart.codes.length > 0 ? cart.codes : (input.discounts?.codes ?? open?.codes ?? []);
  const basket = { lines, currency, context, codes, buyer: cart.buyer ?? input.buyer ?? open?.buyer };
  const checkout = open ? { ...open, ...basket } : { ...newCheckout(basket, input, dealing), cartId };
  const view = keep(checkout, dealing);
  save('cart', Object.assign(cart, { checkoutId: checkout.id }), dealing);
  return view;
}

function newCheckout(basket: Basket, input: NewCheckoutInput, dealing: Dealing): Checkout {
  const expiresAt = dealing.now() + (dealing.lifetimeMs ?? LIFETIME_MS);
  return { id: newId('chk'), expiresAt, platform: dealing.platform, ...basket, shipping: shippingIn(input, dealing) };
}

function shippingIn(input: NewCheckoutInput, dealing: Dealing, earlier?: Shipping): Shipping | undefined {
  // A platform without the extension cannot see the address that the buyer gave on our pages, so cannot resend it.
  return dealing.capabilities.has(FULFILLMENT) ? shippingFrom(input.fulfillment?.methods, earlier) : earlier;
}

export function getCheckout(id: string, dealing: Dealing): CheckoutView {
  return checkoutView(load('checkout', id, dealing), dealing);
}

export function updateCheckout(id: string, input: CheckoutInput, dealing: Dealing): CheckoutView {
  const checkout = loadOpen(id, dealing);
  const shipping = shippingIn(input, dealing, checkout.shipping);
  const rejection = input.fulfillment && shipping && unknownDestination(shipping);
  if (rejection) {
    const unchanged = checkoutView(checkout, dealing);
    return { ...unchanged, messages: [...unchanged.messages, rejection] };
  }
  return keep({ ...checkout, ...basketFrom(input, dealing, checkout), shipping, declined: undefined }, dealing);
}

export function cancelCheckout(id: string, dealing: Dealing): CheckoutView {
  const checkout = loadOpen(id, dealing);
  return keep({ ...checkout, closed: closedAs('canceled', checkoutView(checkout, dealing)) }, dealing);
}

/** Completing twice gives the first order again. A checkout that is not ready comes back with what it lacks. */
export function completeCheckout(id: string, { payment }: PaymentInput, dealing: Dealing): CheckoutView {
  const { closed } = load<Checkout>('checkout', id, dealing);
  if (closed?.status === 'completed') return closed;
  const checkout = { ...loadOpen(id, dealing), declined: undefined };
  const view = checkoutView(checkout, dealing);
  if (view.status !== 'ready_for_complete') return keep(checkout, dealing);
  const declined = charge(payment.instruments);
  if (declined) return keep({ ...checkout, declined }, dealing);

  for (const line of checkout.lines) takeFromStock(variantOf(line), line.quantity, dealing);
  if (checkout.cartId) dealing.storage.delete(`cart/${checkout.cartId}`);
  const order = placeOrder(view, dealing.platform ?? checkout.platform, dealing);
  const instruments = payment.instruments?.map(receiptFor) ?? [];
  return keep({ ...checkout, closed: { ...closedAs('completed', view), payment: { instruments }, order } }, dealing);
}

function isOpen(checkout: Checkout, dealing: Dealing): boolean {
  return !checkout.closed && checkout.expiresAt > dealing.now();
}

function loadOpen(id: string, dealing: Dealing): Checkout {
  const checkout = load<Checkout>('checkout', id, dealing);
  if (isOpen(checkout, dealing)) return checkout;
  throw new Rejection('checkout_closed', `This checkout is ${checkout.closed?.status ?? 'expired'} and cannot change.`);
}

function keep(checkout: Checkout, dealing: Dealing): CheckoutView {
  if (checkout.lines.length === 0)
    throw new Rejection('missing', 'A checkout needs at least one item.', '$.line_items');
  save('checkout', checkout, dealing);
  subscribe(checkout.id, dealing);
  return checkoutView(checkout, dealing);
}
