import type { VNode } from 'preact';
import { useLocation } from 'preact-iso/router';
import type { CallReply } from '../../workers/contract/call.ts';
import type { JsonObject } from '../../workers/core/json.ts';
import type { Variant } from '../../workers/core/ucp/products.ts';
import { readResource } from '../../workers/core/ucp/resource.ts';
import type { ViewProps } from '../inspector/view.ts';
import { setQuery } from '../lib/navigation.ts';
import { CartPanel } from './cart-panel.tsx';
import { Catalog } from './catalog.tsx';
import { CheckoutStep } from './checkout-step.tsx';
import { ItemForm } from './item-form.tsx';
import { type Held, type Journey, latest, useJourney } from './journey.ts';
import { checkoutBody, linesOf, unchanged, type WantedLine, withLine } from './requests.ts';
import { Steps } from './steps.tsx';
import { LastTrouble } from './store-messages.tsx';

const toShop = (): void => setQuery({ step: null }, { push: true });
const toCheckout = (): void => setQuery({ step: 'checkout' }, { push: true });

/** A cart is over once it is canceled, or once an order has followed it. */
function openCart({ history }: Journey): Held | undefined {
  const cart = latest(history, 'cart');
  if (!cart || cart.call.tool === 'cancel_cart') return undefined;
  const since = history.slice(history.indexOf(cart.call));
  return since.some(({ payload }) => readResource(payload).status === 'completed') ? undefined : cart;
}

function startCheckout(journey: Journey, body: JsonObject, currency: string | null): void {
  const after = ({ payload }: CallReply): void => {
    if (readResource(payload).id !== null) toCheckout();
  };
  journey.send({ tool: 'create_checkout', args: { checkout: checkoutBody(journey, currency, body) }, after });
}

function Browse({ journey }: { journey: Journey }): VNode {
  const hasCart = journey.has('create_cart');
  const cart = openCart(journey);

  function take(line: WantedLine, currency?: string | null): void {
    // Asks for the currency that the person was just shown.
    const fresh = { line_items: [line], context: currency ? { currency } : undefined };
    if (!hasCart) startCheckout(journey, fresh, currency ?? null);
    else if (!cart) journey.send({ tool: 'create_cart', args: { cart: fresh } });
    else
      journey.send({
        tool: 'update_cart',
        args: { id: cart.id, cart: { ...unchanged(cart), line_items: withLine(linesOf(cart), line) } },
      });
  }

  function checkOut(from: Held): void {
    const line_items = linesOf(from).map(({ item, quantity }) => ({ item, quantity }));
    startCheckout(journey, { cart_id: from.id, line_items }, from.currency);
  }

  const label = hasCart ? 'Add to cart' : 'Check out';
  const onBuy = ({ id, price }: Variant): void => take({ item: { id: id ?? '' }, quantity: 1 }, price?.currency);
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
    <div class="stack journey" aria-busy={journey.waitingFor !== undefined}>
      <Steps steps={steps} current={shown ? furthest : 0} />
      <LastTrouble journey={journey} />
      {shown ? <CheckoutStep journey={journey} checkout={shown} onLeave={toShop} /> : <Browse journey={journey} />}
    </div>
  );
}
