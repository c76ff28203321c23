import type { VNode } from 'preact';
import { isTerminal } from '../../workers/core/ucp/resource.ts';
import { NextSteps } from '../inspector/slots.tsx';
import { Button } from '../ui/button.tsx';
import { Totals } from '../ui/money.tsx';
import { Notice } from '../ui/notice.tsx';
import { Card } from '../ui/page.tsx';
import { SafeLink } from '../ui/safe.tsx';
import { CheckoutForms } from './checkout-forms.tsx';
import { HeldFacts } from './held-facts.tsx';
import type { Held, Journey } from './journey.ts';
import { LineItems } from './line-items.tsx';
import { StatusTag, StoreMessages } from './store-messages.tsx';

interface CheckoutStepProps {
  journey: Journey;
  checkout: Held;
  onLeave: () => void;
}

function Ending({ checkout: { status, order, messages }, onLeave }: Omit<CheckoutStepProps, 'journey'>): VNode {
  return (
    <Card title={status === 'completed' ? 'Order placed' : 'Checkout canceled'}>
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
      <StoreMessages messages={messages} />
      <div class="row">
        <Button onClick={onLeave}>Shop again</Button>
      </div>
    </Card>
  );
}

export function CheckoutStep({ journey, checkout, onLeave }: CheckoutStepProps): VNode {
  const { id, status, totals, currency } = checkout;
  const open = !isTerminal(status);
  return (
    <>
      <div class="journey-split">
        {open ? (
          <CheckoutForms key={id} journey={journey} checkout={checkout} />
        ) : (
          <Ending checkout={checkout} onLeave={onLeave} />
        )}
        <Card title="Checkout" actions={<StatusTag status={status} />}>
          <LineItems resource={checkout} />
          <Totals totals={totals} currency={currency} />
          <HeldFacts journey={journey} held={checkout} />
        </Card>
      </div>
      {open && <NextSteps store={journey.store} sessionId={journey.sessionId} reply={checkout.call} />}
    </>
  );
}
