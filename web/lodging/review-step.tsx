import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { toJson } from '../../workers/core/json-text.ts';
import type { Message } from '../../workers/core/ucp/messages.ts';
import { HeldFacts } from '../shop/held-facts.tsx';
import { filledIn, type Held, type Journey } from '../shop/journey.ts';
import { isPaymentProblem, PaymentForm } from '../shop/payment-form.tsx';
import { StoreMessages } from '../shop/store-messages.tsx';
import { fieldAt, PERSON_FIELDS, samplesOf, TextFields, valuesFrom } from '../shop/text-fields.tsx';
import { Button } from '../ui/button.tsx';
import { Checkbox, Form } from '../ui/field.tsx';
import { Notice } from '../ui/notice.tsx';
import { Card } from '../ui/page.tsx';
import { isDisclosure } from './booking.ts';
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

export function ReviewStep({ journey, booking }: { journey: Journey; booking: Held }): VNode {
  const { messages } = booking;
  const [booker, setBooker] = useState(() => valuesFrom(PERSON_FIELDS, booking.raw.booker));
  const [sent, setSent] = useState(booker);
  const [acknowledged, setAcknowledged] = useState<readonly string[]>([]);
  const disclosures = messages.filter(isDisclosure);

  const update = (termId?: string): void =>
    journey.update(booking, { buyer: filledIn(booker) ?? null, termId }, () => setSent(booker));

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
    if (booker !== sent) return 'Send the changed details first.';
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
              <Button small variant="quiet" onClick={() => setBooker(samplesOf(PERSON_FIELDS))}>
                Use test details
              </Button>
            }
          >
            <Form onSubmit={() => update()}>
              <TextFields fields={PERSON_FIELDS} values={booker} onValues={setBooker} />
              <div class="row end">
                <Button type="submit" busy={journey.waitingFor === 'update_booking_session'}>
                  Send details
                </Button>
              </div>
            </Form>
          </Card>
          <Card title="When to pay">
            <PaymentTerms booking={booking} onChoose={update} />
            {disclosuresAt('payment')}
          </Card>
          <PaymentForm journey={journey} held={booking} action="Book" blocker={blocker()} />
        </div>
      </div>
    </>
  );
}
