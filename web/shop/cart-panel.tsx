import type { VNode } from 'preact';
import { plural } from '../../workers/core/text.ts';
import { lineFor } from '../../workers/core/ucp/requests.ts';
import { type LineItem, totalOf } from '../../workers/core/ucp/resource.ts';
import { Button } from '../ui/button.tsx';
import { Money, Totals } from '../ui/money.tsx';
import { Notice } from '../ui/notice.tsx';
import { Card } from '../ui/page.tsx';
import { addToCart, changeQuantity, lostLines, openCart } from './cart.ts';
import type { Journey } from './journey.ts';
import { LineItems } from './line-items.tsx';
import { StoreMessages } from './store-messages.tsx';

const WHY_LOST: Record<string, string> = {
  expired: 'The last cart expired. It held',
  gone: 'The store no longer has the last cart. It held',
  ordered: 'The order was placed without',
};

function LostLines({ journey }: { journey: Journey }): VNode | null {
  const lost = lostLines(journey);
  if (lost.length === 0) return null;
  const lines = lost.flatMap(({ itemId, quantity }) => (itemId ? lineFor(itemId, quantity ?? 1) : []));
  const listed = lost.map(({ title, itemId, quantity }) => `${quantity ?? 1} × ${title ?? itemId}`).join(', ');
  return (
    <Notice tone="warn">
      <p>
        {WHY_LOST[journey.cart?.state ?? '']} {listed}.
      </p>
      <div class="row">
        <Button small busy={journey.isBusy('restore')} onClick={() => journey.act(['restore'], addToCart(lines))}>
          Add to a new cart
        </Button>
      </div>
    </Notice>
  );
}

export function CartPanel({ journey, onCheckout }: { journey: Journey; onCheckout: () => void }): VNode {
  const cart = openCart(journey);
  if (!cart || cart.lineItems?.length === 0) {
    return (
      <Card title="Cart">
        <StoreMessages messages={cart?.messages ?? []} />
        <p class="muted">The cart is empty.</p>
        <LostLines journey={journey} />
      </Card>
    );
  }
  const onQuantity = (line: LineItem, by: number): void =>
    journey.act(['quantity'], changeQuantity(cart, line, by), { counts: true });
  return (
    <Card title="Cart">
      <LineItems resource={cart} onQuantity={onQuantity} />
      <StoreMessages messages={cart.messages} />
      <Totals totals={cart.totals} currency={cart.currency} />
      {journey.has('create_checkout') && (
        <Button variant="primary" busy={journey.isBusy('checkout')} onClick={onCheckout}>
          Check out
        </Button>
      )}
    </Card>
  );
}

/** In one column the cart is out of sight above the products, so its sum stays at the foot of the window. */
export function CartBar({ journey }: { journey: Journey }): VNode {
  const cart = openCart(journey);
  const count = cart?.lineItems?.reduce((sum, { quantity }) => sum + (quantity ?? 1), 0);

  function showCart({ currentTarget }: { currentTarget: Element }): void {
    const card = currentTarget.closest('.journey')?.querySelector('.journey-split > :nth-child(2)');
    card?.querySelector('button')?.focus({ preventScroll: true });
    card?.scrollIntoView({ block: 'center' });
  }
  return (
    <div class="cart-bar" role="status">
      {cart && count !== 0 && (
        <p class="row between nowrap">
          <span>
            <strong>{count ? plural(count, 'item') : 'Items'} in the cart</strong> ·{' '}
            <Money amount={totalOf(cart.totals) ?? cart.totals[0]?.amount} currency={cart.currency} />
          </span>
          <Button small onClick={showCart}>
            View the cart
          </Button>
        </p>
      )}
    </div>
  );
}
