import type { VNode } from 'preact';
import { asObject, asString, type JsonObject, objectsIn } from '../../workers/core/json.ts';
import { readDescription } from '../../workers/core/ucp/products.ts';
import type { Resource } from '../../workers/core/ucp/resource.ts';
import { Choices } from '../shop/choices.tsx';
import { Money } from '../ui/money.tsx';
import { titleOf } from './booking.ts';
import './lodging.css';

/** The protocol defines only `immediate`. Any other type means that the amount is not due now. */
function whenDue(type: unknown): string {
  if (type === 'immediate') return 'Today';
  return type === 'at_property' ? 'At the property' : 'Later';
}

function Schedules({ term, currency }: { term: JsonObject; currency: string | null }): VNode {
  return (
    <span class="schedules">
      {term.description !== undefined && <span>{readDescription(term.description)}</span>}
      {objectsIn(term.schedules).map(({ type, amount, description }, index) => (
        <span key={index}>
          <span class="row between nowrap schedule-due">
            {whenDue(type)} <Money amount={amount} currency={currency} />
          </span>
          <span class="muted small">{readDescription(description)}</span>
        </span>
      ))}
    </span>
  );
}

interface PaymentTermsProps {
  booking: Resource;
  /** Without it only the selected term is shown. */
  onChoose?: (termId: string) => void;
  waiting?: boolean;
}

export function PaymentTerms({ booking: { raw, currency }, onChoose, waiting }: PaymentTermsProps): VNode {
  const payment = asObject(raw.payment);
  const terms = objectsIn(payment.terms);
  const selected = terms.find(({ id }) => id === payment.selected_term_id);
  if (onChoose && terms.length > 0) {
    const choices = terms.map((term) => ({
      value: asString(term.id) ?? '',
      title: titleOf(term),
      detail: <Schedules term={term} currency={currency} />,
    }));
    return (
      <Choices
        label="Payment terms"
        name="selected_term_id"
        choices={choices}
        value={asString(selected?.id)}
        onValue={onChoose}
        waiting={waiting}
      />
    );
  }
  return selected ? (
    <Schedules term={selected} currency={currency} />
  ) : (
    <p class="muted">The store does not say when each amount is due.</p>
  );
}
