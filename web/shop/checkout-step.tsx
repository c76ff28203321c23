import type { VNode } from 'preact';
import { type Held, isOpen } from '../../workers/core/session/held.ts';
import { NextSteps } from '../inspector/slots.tsx';
import { Button } from '../ui/button.tsx';
import { Totals } from '../ui/money.tsx';
import { Notice } from '../ui/notice.tsx';
import { Card } from '../ui/page.tsx';
import { SafeLink } from '../ui/safe.tsx';
import { CheckoutForms } from './checkout-forms.tsx';
import { endingOf, HeldFacts } from './held-facts.tsx';
import type { Journey } from './journey.ts';
import { LineItems } from './line-items.tsx';
import { StatusTag, StoreMessages } from './store-messages.tsx';

interface CheckoutStepProps {
  journey: Journey;
  checkout: Held<'checkout'>;
  /** Gives the checkout what its cart holds now. */
  onCatchUp: () => void;
  onLeave: () => void;
}

function Ending({ checkout, onLeave }: Pick<CheckoutStepProps, 'checkout' | 'onLeave'>): VNode {
  const { status, order, messages } = checkout;
  return (
    <Card title={status === 'completed' ? 'Order placed' : `Checkout ${endingOf(checkout)}`}>
      {order && (
        <Notice tone="pass">
          <p>
            The store confirmed order <code>{order.id}</code>.{' '}
            {order.url && <SafeLink href={order.url}>View the order</SafeLink>}
          </p>
        </Notice>
      )}
      {status === 'completed' && !order && (
        <Notice tone="warn">The store calls this checkout completed, but names no order.</Notice>
      )}
      {checkout.state === 'closed' && <StoreMessages messages={messages} />}
      <div class="row">
        <Button onClick={onLeave}>Shop again</Button>
      </div>
    </Card>
  );
}

export function CheckoutStep({ journey, checkout, onCatchUp, onLeave }: CheckoutStepProps): VNode {
  const { status, totals, currency, behindCart } = checkout;
  const open = isOpen(checkout);
  return (
    <>
      {behindCart && (
        <Notice tone="warn">
          <div class="row between">
            <p>The cart has changed since this checkout began.</p>
            <Button small busy={journey.isBusy('checkout')} disabled={checkout.unsettled} onClick={onCatchUp}>
              Update the checkout
            </Button>
          </div>
        </Notice>
      )}
      <div class="journey-split">
        {open ? (
          <CheckoutForms journey={journey} checkout={checkout} />
        ) : (
          <Ending checkout={checkout} onLeave={onLeave} />
        )}
        <Card title="Checkout" actions={<StatusTag status={open || checkout.state === 'closed' ? status : null} />}>
          <LineItems resource={checkout} />
          <Totals totals={totals} currency={currency} />
          <HeldFacts journey={journey} held={checkout} />
        </Card>
      </div>
      {!behindCart && <NextSteps store={journey.store} sessionId={journey.sessionId} reply={checkout.call} />}
    </>
  );
}
