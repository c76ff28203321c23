import type { VNode } from 'preact';
import type { LineItem } from '../../workers/core/ucp/resource.ts';
import { Button } from '../ui/button.tsx';
import { Totals } from '../ui/money.tsx';
import { Card } from '../ui/page.tsx';
import type { Held, Journey } from './journey.ts';
import { LineItems } from './line-items.tsx';
import { linesOf, unchanged } from './requests.ts';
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
    const at = cart.lineItems?.indexOf(changed);
    const lines = linesOf(cart).map((line, index) => (index === at ? { ...line, quantity } : line));
    const line_items = lines.filter((line) => line.quantity > 0);
    journey.send({ tool: 'update_cart', args: { id: cart.id, cart: { ...unchanged(cart), line_items } } });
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
