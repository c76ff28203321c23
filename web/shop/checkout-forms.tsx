import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { DISCOUNT, FULFILLMENT } from '../../workers/core/ucp/capabilities.ts';
import type { Message } from '../../workers/core/ucp/messages.ts';
import { Button } from '../ui/button.tsx';
import { Form } from '../ui/field.tsx';
import { Card } from '../ui/page.tsx';
import { filledIn, type Held, type Journey } from './journey.ts';
import { isPaymentProblem, PaymentForm } from './payment-form.tsx';
import { checkoutBody, codesOf, destinationOf, fulfillmentFor, isActive, unchanged } from './requests.ts';
import { ShippingOptions } from './shipping-options.tsx';
import { StoreMessages } from './store-messages.tsx';
import { type FieldSpec, fieldAt, PERSON_FIELDS, samplesOf, TextFields, valuesFrom } from './text-fields.tsx';

const ADDRESS_FIELDS: readonly FieldSpec[] = [
  { name: 'street_address', label: 'Street', sample: '1 Main St' },
  { name: 'address_locality', label: 'City', sample: 'Springfield' },
  { name: 'address_region', label: 'Region', sample: 'IL' },
  { name: 'postal_code', label: 'Postal code', sample: '62701' },
  { name: 'address_country', label: 'Country code', sample: 'US' },
];
const CODE_FIELDS: readonly FieldSpec[] = [{ name: 'codes', label: 'Discount codes', sample: '' }];

function fieldFor({ path }: Message): string | undefined {
  if (path?.startsWith('$.buyer')) return fieldAt(path, PERSON_FIELDS) ?? 'email';
  if (!path?.startsWith('$.fulfillment')) return undefined;
  if (path.includes('.groups')) return `option_${/\.groups\[(\d+)/.exec(path)?.[1] ?? 0}`;
  return fieldAt(path, [...ADDRESS_FIELDS, ...PERSON_FIELDS]) ?? 'street_address';
}

/** Everything that the person fills in while a checkout is open. */
export function CheckoutForms({ journey, checkout }: { journey: Journey; checkout: Held }): VNode {
  const [draft, setDraft] = useState(() => ({
    buyer: valuesFrom(PERSON_FIELDS, checkout.raw.buyer),
    address: valuesFrom(ADDRESS_FIELDS, destinationOf(checkout)),
    discount: valuesFrom(CODE_FIELDS, { codes: codesOf(checkout).join(', ') }),
  }));
  const [sent, setSent] = useState(draft);
  const ships = isActive(journey, FULFILLMENT);
  const discounts = isActive(journey, DISCOUNT);

  function update(chosen?: { group: unknown; option: string }): void {
    const buyer = filledIn(draft.buyer);
    const address = filledIn(draft.address);
    const recipient = { first_name: buyer?.first_name, last_name: buyer?.last_name, phone_number: buyer?.phone_number };
    const body = checkoutBody(journey, checkout.currency, {
      ...unchanged(checkout),
      buyer,
      fulfillment: address && fulfillmentFor(checkout, { ...recipient, ...address }, chosen),
      discounts: discounts ? { codes: draft.discount.codes?.match(/[^\s,]+/g) ?? [] } : undefined,
    });
    journey.send({ tool: 'update_checkout', args: { id: checkout.id, checkout: body }, after: () => setSent(draft) });
  }

  const fillSamples = (): void =>
    setDraft({ ...draft, buyer: samplesOf(PERSON_FIELDS), address: ships ? samplesOf(ADDRESS_FIELDS) : draft.address });

  return (
    <div class="stack">
      <StoreMessages messages={checkout.messages.filter((message) => !isPaymentProblem(message))} fieldFor={fieldFor} />
      <Card
        title={ships ? 'Buyer and address' : 'Buyer'}
        actions={
          <Button small variant="quiet" onClick={fillSamples}>
            Use test details
          </Button>
        }
      >
        <Form onSubmit={() => update()}>
          <TextFields fields={PERSON_FIELDS} values={draft.buyer} onValues={(buyer) => setDraft({ ...draft, buyer })} />
          {ships && (
            <TextFields
              fields={ADDRESS_FIELDS}
              values={draft.address}
              onValues={(address) => setDraft({ ...draft, address })}
            />
          )}
          <div class="row bottom between">
            {discounts && (
              <TextFields
                fields={CODE_FIELDS}
                values={draft.discount}
                onValues={(discount) => setDraft({ ...draft, discount })}
              />
            )}
            <Button type="submit" busy={journey.waitingFor === 'update_checkout'}>
              Send details
            </Button>
          </div>
        </Form>
      </Card>
      {ships && <ShippingOptions checkout={checkout} onChoose={update} />}
      <Card title="Payment">
        <PaymentForm
          journey={journey}
          held={checkout}
          action="Place order"
          blocker={draft === sent ? undefined : 'Send the changed details first.'}
          onPay={(payment) =>
            journey.send({ tool: 'complete_checkout', args: { id: checkout.id, checkout: { payment } } })
          }
        />
      </Card>
    </div>
  );
}
