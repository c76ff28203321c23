import type { Dealing } from '../kit/merchant.ts';
import { DAY_MS, load, newId, notFound, save, timestamp } from '../kit/records.ts';
import { type Basket, type BasketView, basketFrom, basketView } from './basket.ts';
import type { CartInput } from './inputs.ts';

export interface Cart extends Basket {
  id: string;
  expiresAt: number;
  /** The checkout that it was last turned into. */
  checkoutId?: string;
}

export interface CartView extends BasketView {
  id: string;
  continue_url?: string;
  expires_at: string;
}

export function createCart(input: CartInput, dealing: Dealing): CartView {
  const expiresAt = dealing.now() + (dealing.lifetimeMs ?? DAY_MS);
  return keep({ id: newId('cart'), expiresAt, ...basketFrom(input, dealing) }, dealing);
}

export function getCart(id: string, dealing: Dealing): CartView {
  return cartView(loadCart(id, dealing), dealing);
}

export function updateCart(id: string, input: CartInput, dealing: Dealing): CartView {
  const cart = loadCart(id, dealing);
  return keep({ ...cart, ...basketFrom(input, dealing, cart) }, dealing);
}

export function cancelCart(id: string, dealing: Dealing): CartView {
  const last = getCart(id, dealing);
  dealing.storage.delete(`cart/${id}`);
  return { ...last, continue_url: undefined };
}

export function loadCart(id: string, dealing: Dealing): Cart {
  const cart = load<Cart>('cart', id, dealing);
  if (cart.expiresAt <= dealing.now()) throw notFound('cart');
  return cart;
}

function keep(cart: Cart, dealing: Dealing): CartView {
  save('cart', cart, dealing);
  return cartView(cart, dealing);
}

function cartView(cart: Cart, dealing: Dealing): CartView {
  const { id, expiresAt } = cart;
  const links = { continue_url: `${dealing.pagesUrl}/cart/${id}`, expires_at: timestamp(expiresAt) };
  return { id, ...basketView(cart, dealing), ...links };
}
