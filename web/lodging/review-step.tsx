import type { VNode } from 'preact';
import { toJson } from '../../workers/core/json-text.ts';
import type { Held } from '../../workers/core/session/held.ts';
import type { Message } from '../../workers/core/ucp/messages.ts';
import { useDetails } from '../shop/details.ts';
import { HeldFacts } from '../shop/held-facts.tsx';
import { type Journey, useStoreDraft } from '../shop/journey.ts';
import { isPaymentProblem, PaymentForm } from '../shop/payment-form.tsx';
import { StoreMessages } from '../shop/store-messages.tsx';
import { change } from '../shop/store-state.ts';
import { fieldAt, filledIn, PERSON_FIELDS, samplesOf, TextFields, valuesFrom } from '../shop/text-fields.tsx';
import { Button } from '../ui/button.tsx';
import { Checkbox, Form } from '../ui/field.tsx';
import { Notice } from '../ui/notice.tsx';
import { Card } from '../ui/page.tsx';
import { isDisclosure, isPaidAtProperty } from './booking.ts';
import { StayCard } from './booking-card.tsx';
import { PaymentTerms } from './payment-terms.tsx';

function fieldFor({ path }: Message): string | undefined {
  if (path?.startsWith('$.payment.selected_term_id')) return 'selected_term_id';
  if (path?.startsWith('$.booker') || path?.startsWith('$.guests')) return fieldAt(path, PERSON_FIELDS) ?? 'first_name';
  return undefined;
}

/** An acknowledgement is of the words, so a disclosure that changes must be acknowledged again. */
function keyOf({ code, path, content }: Message): string {
  return toJson([code, path, content]);
}

/** Each disclosure is drawn beside what its path points at. */
function placeOf({ path }: Message): 'totals' | 'payment' | 'stay' {
  if (path?.startsWith('$.totals')) return 'totals';
  return path?.startsWith('$.payment') ? 'payment' : 'stay';
}

export function ReviewStep({ journey, booking }: { journey: Journey; booking: Held<'booking'> }): VNode {
  const { messages } = booking;
  const { values, setValues, isChanged, onSent } = useDetails(
    journey,
    booking,
    valuesFrom(PERSON_FIELDS, booking.raw.booker),
  );
  const [acknowledged, setAcknowledged] = useStoreDraft<readonly string[]>(journey, `read ${booking.id}`, []);
  const disclosures = messages.filter(isDisclosure);

  function update(termId?: string): void {
    const plan = change(booking, () => ({ buyer: filledIn(values) ?? null, termId }));
    journey.act(['details', values], plan, { after: onSent, counts: termId !== undefined });
  }

  function disclosuresAt(place: ReturnType<typeof placeOf>): VNode[] {
    return disclosures
      .filter((message) => placeOf(message) === place)
      .map((message) => {
        const key = keyOf(message);
        const toggle = (on: boolean): void =>
          setAcknowledged((keys) => (on ? [...keys, key] : keys.filter((each) => each !== key)));
        return (
          <Notice key={key} tone="warn">
            <fieldset class="stack tight">
              <legend class="disclosure">{message.content}</legend>
              <Checkbox label="I have read this" checked={acknowledged.includes(key)} onValue={toggle} />
            </fieldset>
          </Notice>
        );
      });
  }

  function blocker(): string | undefined {
    if (isChanged) return 'Send the changed details first.';
    return disclosures.every((message) => acknowledged.includes(keyOf(message)))
      ? undefined
      : 'Acknowledge each disclosure first.';
  }

  return (
    <>
      <StoreMessages
        messages={messages.filter((message) => !isDisclosure(message) && !isPaymentProblem(message))}
        fieldFor={fieldFor}
      />
      <div class="review">
        <StayCard booking={booking} besideTotals={disclosuresAt('totals')}>
          {disclosuresAt('stay')}
          <HeldFacts journey={journey} held={booking} />
        </StayCard>
        <div class="stack">
          <Card
            title="Booker"
            actions={
              <Button small variant="quiet" onClick={() => setValues(samplesOf(PERSON_FIELDS))}>
                Use test details
              </Button>
            }
          >
            <Form onSubmit={() => update()}>
              <TextFields fields={PERSON_FIELDS} values={values} onValues={setValues} />
              <div class="row end">
                <Button type="submit" busy={journey.isBusy('details')}>
                  Send details
                </Button>
              </div>
            </Form>
          </Card>
          <Card title="When to pay">
            <PaymentTerms booking={booking} waiting={journey.isBusy('details')} onChoose={update} />
            {disclosuresAt('payment')}
          </Card>
          <PaymentForm
            journey={journey}
            held={booking}
            action="Book"
            blocker={blocker()}
            needsNoCard={isPaidAtProperty(booking.raw)}
          />
        </div>
      </div>
    </>
  );
}
