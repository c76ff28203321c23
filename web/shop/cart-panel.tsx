import type { VNode } from 'preact';
import { linesOf } from '../../workers/core/ucp/requests.ts';
import type { LineItem } from '../../workers/core/ucp/resource.ts';
import { Button } from '../ui/button.tsx';
import { Totals } from '../ui/money.tsx';
import { Card } from '../ui/page.tsx';
import type { Held, Journey } from './journey.ts';
import { LineItems } from './line-items.tsx';
import { StoreMessages } from './store-messages.tsx';

interface CartPanelProps {
  journey: Journey;
  cart: Held | undefined;
  onCheckout: (cart: Held) => void;
}

export function CartPanel({ journey, cart, onCheckout }: CartPanelProps): VNode {
  if (!cart || cart.lineItems?.length === 0) {
    return (
      <Card title="Cart">
        <StoreMessages messages={cart?.messages ?? []} />
        <p class="muted">The cart is empty.</p>
      </Card>
    );
  }

  const changeQuantity = (changed: LineItem, quantity: number): void => {
    const lineItems = (cart.lineItems ?? []).map((line) => (line === changed ? { ...line, quantity } : line));
    journey.update(cart, { lines: linesOf({ ...cart, lineItems }).filter((line) => line.quantity > 0) });
  };

  return (
    <Card title="Cart">
      <LineItems resource={cart} onQuantity={changeQuantity} />
      <StoreMessages messages={cart.messages} />
      <Totals totals={cart.totals} currency={cart.currency} />
      {journey.has('create_checkout') && (
        <Button variant="primary" busy={journey.waitingFor === 'create_checkout'} onClick={() => onCheckout(cart)}>
          Check out
        </Button>
      )}
    </Card>
  );
}
