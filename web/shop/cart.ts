import type { JsonObject } from '../../workers/core/json.ts';
import { currencyAskedFor, type Held, isOpen } from '../../workers/core/session/held.ts';
import { createCall, type Line, lineFor, linesOf, updateCall } from '../../workers/core/ucp/requests.ts';
import type { LineItem } from '../../workers/core/ucp/resource.ts';
import { latestSearch } from './search.ts';
import { change, type Plan, type StoreState } from './store-state.ts';

export function openCart({ cart }: StoreState): Held<'cart'> | undefined {
  return isOpen(cart) ? cart : undefined;
}

/** The buyer's own currency, or else the one that the products are shown in. */
function wantedCurrency(state: StoreState): string | undefined {
  const search = latestSearch(state);
  const shown = search?.isOutdated ? undefined : search?.products[0]?.minPrice?.currency;
  return state.context.currency ?? shown?.toUpperCase();
}

/** The API adds the buyer context to searches only. */
function contextFor(state: StoreState, currency = wantedCurrency(state)): JsonObject | undefined {
  const context = { ...state.context, ...(currency && { currency }) };
  return Object.keys(context).length > 0 ? context : undefined;
}

/** The currency that the cart should be in and is not, and whether the store has already been asked for it. */
export function currencyGap(state: StoreState): { wanted: string; wasAsked: boolean } | undefined {
  const [cart, wanted] = [openCart(state), wantedCurrency(state)];
  if (!cart?.currency || !cart.lineItems?.length || !wanted || cart.currency.toUpperCase() === wanted) return undefined;
  return { wanted, wasAsked: currencyAskedFor(cart) === wanted };
}

export const repriceCart: Plan = (state) => {
  const [cart, gap] = [openCart(state), currencyGap(state)];
  if (!cart || !gap || gap.wasAsked) return undefined;
  return updateCall('cart', state.version, cart, { context: contextFor(state) });
};

function withLine(lines: Line[], added: Line): Line[] {
  const same = lines.find(({ item }) => item.id === added.item.id);
  return same
    ? lines.with(lines.indexOf(same), { ...same, quantity: same.quantity + added.quantity })
    : [...lines, added];
}

/** A cart that was forgotten, has expired or has been ordered is never sent to again. */
export function addToCart(added: Line[], currency?: string): Plan {
  return (state) => {
    const cart = openCart(state);
    const context = contextFor(state, currency);
    const contents = { lines: added.reduce(withLine, linesOf(cart)), currency, context };
    return cart ? updateCall('cart', state.version, cart, contents) : createCall('cart', state.version, contents);
  };
}

/** For a store with no cart. */
export function buyNow(line: Line, currency?: string): Plan {
  return (state) => {
    const contents = {
      lines: [line],
      currency: currency ?? wantedCurrency(state),
      context: contextFor(state, currency),
    };
    return createCall('checkout', state.version, contents);
  };
}

export function changeQuantity(cart: Held<'cart'>, { id, itemId }: LineItem, by: number): Plan {
  return change(cart, (held, state) => {
    const lines = linesOf(held);
    // A store may number its lines anew with each reply.
    const alike = lines.filter(({ item }) => item.id === itemId);
    const line = alike.find((each) => each.id === id) ?? alike[0];
    const changed = lines.map((each) => (each === line ? { ...each, quantity: each.quantity + by } : each));
    return { lines: changed.filter(({ quantity }) => quantity > 0), context: contextFor(state) };
  });
}

/** What a cart held when it ended without being bought or canceled. */
export function lostLines({ cart }: StoreState): LineItem[] {
  if (cart?.state === 'expired' || cart?.state === 'gone') return cart.lineItems ?? [];
  return cart?.leftOut ?? [];
}

/** Makes a checkout of the cart, or brings the one that it has up to date, which keeps the buyer and the address. */
export const checkOut: Plan = (state) => {
  const { checkout, version } = state;
  const cart = openCart(state);
  if (!cart?.lineItems?.length) throw new Error('The cart is empty, so there is nothing to check out.');
  const contents = { currency: cart.currency, context: contextFor(state, cart.currency ?? undefined) };
  if (!checkout || !isOpen(checkout) || checkout.from?.cartId !== cart.id) {
    const lines = linesOf(cart).map(({ item, quantity }) => ({ item, quantity }));
    return createCall('checkout', version, { ...contents, cartId: cart.id, lines });
  }
  // It may have been paid, and must be read before it is changed.
  if (!checkout.behindCart || checkout.unsettled) return undefined;
  const lines = linesOf(cart).map(({ item, quantity }) => lineFor(item.id, quantity, checkout));
  return updateCall('checkout', version, checkout, { ...contents, lines });
};
