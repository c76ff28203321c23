import type { VNode } from 'preact';
import type { Held } from '../../workers/core/session/held.ts';
import type { ResourceKind } from '../../workers/core/ucp/operations.ts';
import { cardInstrument, paymentHandlerIds } from '../../workers/core/ucp/payment.ts';
import { completeCall } from '../../workers/core/ucp/requests.ts';
import { Button } from '../ui/button.tsx';
import { Form, SelectField, TextField } from '../ui/field.tsx';
import { Card } from '../ui/page.tsx';
import { Choices } from './choices.tsx';
import { type Journey, useStoreDraft } from './journey.ts';
import { StoreMessages } from './store-messages.tsx';

const NO_CARD = { value: '', title: 'No card' };
const TEST_CARDS = [
  { value: 'tok_visa', title: 'Card that is approved', aside: <code class="muted">tok_visa</code> },
  { value: 'tok_decline', title: 'Card that is declined', aside: <code class="muted">tok_decline</code> },
];

export function isPaymentProblem({ code }: { code: string | null }): boolean {
  return code === 'payment_failed' || code === 'payment_declined';
}

/** Some stores stay `incomplete` until they are paid, or go back to it after a decline. Then no error asks for more. */
function awaitsPayment({ status, messages }: Held): boolean {
  const errors = messages.filter(({ type }) => type === 'error');
  return status === 'ready_for_complete' || (status === 'incomplete' && errors.every(isPaymentProblem));
}

function whyNotYet(journey: Journey, held: Held): string | undefined {
  // Not every store honours an idempotency key, so a second attempt waits until the store has been asked what happened.
  if (held.unsettled) return 'The last attempt may have gone through. Choose Read again first.';
  if (held.behindCart) return 'Update the checkout first.';
  // A payment never waits in the queue, where the total could change after the click.
  if (journey.isBusy() && !journey.isBusy('pay')) return 'Waiting for the store.';
  if (held.status === 'requires_escalation') return "The buyer has to continue on the store's site.";
  return awaitsPayment(held) ? undefined : 'The store is not ready for payment yet.';
}

interface PaymentFormProps {
  journey: Journey;
  held: Held<ResourceKind>;
  /** Nothing is charged in advance, though a store may still want a card as a guarantee. */
  needsNoCard?: boolean;
  /** The words on the button. */
  action: string;
  /** Why the person cannot go ahead yet, apart from the store's status. */
  blocker?: string;
}

export function PaymentForm({ journey, held, action, blocker, needsNoCard }: PaymentFormProps): VNode {
  const { testStore } = journey.store;
  const handlers = paymentHandlerIds(held.raw, journey.store.discovery?.manifest);
  const [handler, setHandler] = useStoreDraft(journey, 'handler', handlers[0] ?? '');
  const [credentialType, setCredentialType] = useStoreDraft(journey, 'credential type', 'token');
  const usual = testStore && !needsNoCard ? 'tok_visa' : '';
  const [token, setToken] = useStoreDraft(journey, `token ${held.id} ${needsNoCard}`, usual, { secret: true });
  const reason = blocker ?? whyNotYet(journey, held);

  function pay(): void {
    if (reason) return;
    const card = { handlerId: handler.trim(), token: token.trim(), credentialType: credentialType.trim() };
    const instruments = card.token ? [cardInstrument(journey.version, card)] : [];
    journey.act(['pay'], () => completeCall(held.kind, held, { instruments }));
  }

  return (
    <Card title="Payment">
      <Form label="Payment" onSubmit={pay}>
        {testStore ? (
          <Choices
            label="Test card"
            name="token"
            choices={needsNoCard ? [NO_CARD, ...TEST_CARDS] : TEST_CARDS}
            value={token}
            onValue={setToken}
          />
        ) : (
          <div class="journey-fields">
            {handlers.length > 0 ? (
              <SelectField
                label="Payment handler"
                value={handler}
                options={handlers.map((id) => ({ value: id, label: id }))}
                onValue={setHandler}
              />
            ) : (
              <TextField label="Payment handler" mono value={handler} onValue={setHandler} />
            )}
            <TextField label="Credential type" mono value={credentialType} onValue={setCredentialType} />
            <TextField
              label="Token"
              name="token"
              mono
              autocomplete="off"
              hint={needsNoCard ? 'Leave it empty to book without a card.' : 'From the handler. Never a card number.'}
              value={token}
              onValue={setToken}
            />
          </div>
        )}
        <StoreMessages messages={held.messages.filter(isPaymentProblem)} />
        <div class="row">
          <Button type="submit" variant="primary" disabled={reason !== undefined} busy={journey.isBusy('pay')}>
            {action}
          </Button>
          <span class="muted small">{reason}</span>
        </div>
      </Form>
    </Card>
  );
}
