import type { VNode } from 'preact';
import { useLocation } from 'preact-iso/router';
import type { Variant } from '../../workers/core/ucp/products.ts';
import { type Line, lineFor, linesOf } from '../../workers/core/ucp/requests.ts';
import { readResource } from '../../workers/core/ucp/resource.ts';
import type { ViewProps } from '../inspector/view.ts';
import { setQuery } from '../lib/navigation.ts';
import { CartPanel } from './cart-panel.tsx';
import { Catalog } from './catalog.tsx';
import { CheckoutStep } from './checkout-step.tsx';
import { ItemForm } from './item-form.tsx';
import { type Held, type Journey, latest, useJourney } from './journey.ts';
import { Steps } from './steps.tsx';

const toShop = (): void => setQuery({ step: null }, { push: true });
const toCheckout = (): void => setQuery({ step: 'checkout' }, { push: true });

/** A cart is over once it is canceled, or once an order has followed it. */
function openCart({ history }: Journey): Held | undefined {
  const cart = latest(history, 'cart');
  if (!cart || cart.call.tool === 'cancel_cart') return undefined;
  const since = history.slice(history.indexOf(cart.call));
  return since.some(({ payload }) => readResource(payload).status === 'completed') ? undefined : cart;
}

function withLine(lines: Line[], added: Line): Line[] {
  const same = lines.find(({ item }) => item.id === added.item.id);
  return same
    ? lines.with(lines.indexOf(same), { ...same, quantity: same.quantity + added.quantity })
    : [...lines, added];
}

function Browse({ journey }: { journey: Journey }): VNode {
  const hasCart = journey.has('create_cart');
  const cart = openCart(journey);

  function take(line: Line, currency?: string | null): void {
    // Asks for the currency that the person was just shown.
    const fresh = { lines: [line], currency, context: currency ? { currency } : undefined };
    if (!hasCart) journey.create('checkout', fresh, toCheckout);
    else if (cart) journey.update(cart, { lines: withLine(linesOf(cart), line) });
    else journey.create('cart', fresh);
  }

  function checkOut(from: Held): void {
    const lines = linesOf(from).map(({ item, quantity }) => ({ item, quantity }));
    journey.create('checkout', { cartId: from.id, lines, currency: from.currency }, toCheckout);
  }

  const label = hasCart ? 'Add to cart' : 'Check out';
  const onBuy = ({ id, price }: Variant): void => take(lineFor(id ?? '', 1), price?.currency);
  const buy = hasCart || journey.has('create_checkout') ? { label, onBuy } : undefined;
  return (
    <div class={hasCart ? 'journey-split' : undefined}>
      {journey.has('search_catalog') ? (
        <Catalog journey={journey} buy={buy} />
      ) : (
        <ItemForm journey={journey} action={label} onItem={take} />
      )}
      {hasCart && <CartPanel journey={journey} cart={cart} onCheckout={checkOut} />}
    </div>
  );
}

/** Shops as an agent would, with forms and cards in place of arguments and replies. */
export function ShopView(view: ViewProps): VNode {
  const journey = useJourney(view);
  const checkout = latest(journey.history, 'checkout');
  const shown = useLocation().query.step === 'checkout' ? checkout : undefined;
  const ordered = checkout?.status === 'completed';
  const steps = [
    { label: 'Shop', open: toShop },
    { label: 'Checkout', open: checkout && !ordered ? toCheckout : undefined },
    { label: 'Order', open: ordered ? toCheckout : undefined },
  ];
  const furthest = ordered ? 2 : 1;
  return (
    <Steps journey={journey} steps={steps} current={shown ? furthest : 0}>
      {shown ? <CheckoutStep journey={journey} checkout={shown} onLeave={toShop} /> : <Browse journey={journey} />}
    </Steps>
  );
}
