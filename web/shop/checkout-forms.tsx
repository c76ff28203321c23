import type { VNode } from 'preact';
import type { Held } from '../../workers/core/session/held.ts';
import { activeNames, DISCOUNT, FULFILLMENT } from '../../workers/core/ucp/capabilities.ts';
import { shippingMethod } from '../../workers/core/ucp/fulfillment.ts';
import type { Message } from '../../workers/core/ucp/messages.ts';
import type { Change } from '../../workers/core/ucp/requests.ts';
import { discountCodes } from '../../workers/core/ucp/resource.ts';
import { Button } from '../ui/button.tsx';
import { Form } from '../ui/field.tsx';
import { Card } from '../ui/page.tsx';
import { useDetails } from './details.ts';
import type { Journey } from './journey.ts';
import { isPaymentProblem, PaymentForm } from './payment-form.tsx';
import { ShippingOptions } from './shipping-options.tsx';
import { StoreMessages } from './store-messages.tsx';
import { change } from './store-state.ts';
import {
  ADDRESS_FIELDS,
  type FieldSpec,
  fieldAt,
  PERSON_FIELDS,
  samplesOf,
  TextFields,
  toSend,
  valuesFrom,
} from './text-fields.tsx';

const CODE_FIELDS: readonly FieldSpec[] = [{ name: 'codes', label: 'Discount codes', sample: '' }];

function fieldFor({ path }: Message): string | undefined {
  if (path?.startsWith('$.buyer')) return fieldAt(path, PERSON_FIELDS) ?? 'email';
  if (!path?.startsWith('$.fulfillment')) return undefined;
  if (path.includes('.groups')) return `option_${/\.groups\[(\d+)/.exec(path)?.[1] ?? 0}`;
  return fieldAt(path, [...ADDRESS_FIELDS, ...PERSON_FIELDS]) ?? 'street_address';
}

/** Everything that the person fills in while a checkout is open. */
export function CheckoutForms({ journey, checkout }: { journey: Journey; checkout: Held<'checkout'> }): VNode {
  const shipping = shippingMethod(checkout.raw);
  const destination = shipping?.selectedDestination ?? shipping?.destinations[0];
  const { values, setValues, isChanged, onSent } = useDetails(journey, checkout, {
    ...valuesFrom(PERSON_FIELDS, checkout.raw.buyer),
    ...valuesFrom(ADDRESS_FIELDS, destination),
    codes: discountCodes(checkout.raw).join(', '),
  });
  const active = activeNames(journey.store.discovery?.capabilities);
  const ships = active.has(FULFILLMENT);
  const discounts = active.has(DISCOUNT);

  function update(option?: Change['option']): void {
    const buyer = toSend(PERSON_FIELDS, values) ?? null;
    const typed = toSend(ADDRESS_FIELDS, values);
    const recipient = { first_name: buyer?.first_name, last_name: buyer?.last_name, phone_number: buyer?.phone_number };
    const address = typed ? { id: destination?.id, ...recipient, ...typed } : null;
    const codes = discounts ? (values.codes?.match(/[^\s,]+/g) ?? []) : undefined;
    const plan = change(checkout, () => ({ buyer, address, option, codes }));
    // Choosing one option, another and then the first again is no double click.
    journey.act(['details', values], plan, { after: onSent, counts: option !== undefined });
  }

  const fillSamples = (): void =>
    setValues({ ...values, ...samplesOf(ships ? [...PERSON_FIELDS, ...ADDRESS_FIELDS] : PERSON_FIELDS) });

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
          <TextFields fields={PERSON_FIELDS} values={values} onValues={setValues} />
          {ships && <TextFields fields={ADDRESS_FIELDS} values={values} onValues={setValues} />}
          <div class="row bottom between">
            {discounts && <TextFields fields={CODE_FIELDS} values={values} onValues={setValues} />}
            <Button type="submit" busy={journey.isBusy('details')}>
              Send details
            </Button>
          </div>
        </Form>
      </Card>
      {ships && (
        <ShippingOptions
          groups={shipping?.groups ?? []}
          currency={checkout.currency}
          waiting={journey.isBusy('details')}
          onChoose={update}
        />
      )}
      <PaymentForm
        journey={journey}
        held={checkout}
        action="Place order"
        blocker={isChanged ? 'Send the changed details first.' : undefined}
      />
    </div>
  );
}
