import type { Dealing } from '../kit/merchant.ts';
import { timestamp, totalOf } from '../kit/records.ts';
import { dateOf } from './calendar.ts';
import type { Property } from './properties.ts';
import { freeCancellationEnds, localTaxOn, type Stay, totalsOf } from './stays.ts';

const DEPOSIT_SHARE = 0.2;

interface Schedule {
  id: string;
  type: 'immediate' | 'deferred' | 'at_property';
  description: { plain: string };
  amount: number;
  due_at?: string;
}

export interface Term {
  id: string;
  title: string;
  schedules: Schedule[];
}

/** The ways to spread the total over time, the default first. A rate with no refund is always paid today. */
export function termsFor(stays: Stay[], property: Property, { now }: Dealing): [Term, ...Term[]] {
  const total = totalOf(totalsOf(stays, property));
  const localTax = localTaxOn(stays, property);
  const rooms = total - localTax;
  const taxLater = schedule(
    'local_tax',
    'at_property',
    `${property.localTax.title}, paid when you check in.`,
    localTax,
  );
  const payNow = {
    id: 'pay_now',
    title: 'Pay now',
    schedules: [schedule('stay', 'immediate', 'Charged when you book.', rooms), taxLater],
  };
  if (stays.some(({ rate }) => !rate.refundable)) return [payNow];

  const onArrival = schedule('stay', 'at_property', 'The whole amount, paid when you check in.', total);
  const payThere = { id: 'pay_at_property', title: 'Pay at the property', schedules: [onArrival] };
  const dueAt = Math.min(...stays.map(freeCancellationEnds));
  if (dueAt <= now()) return [payNow, payThere];

  const deposit = Math.round(rooms * DEPOSIT_SHARE);
  const schedules = [
    schedule('deposit', 'immediate', 'A 20% deposit, charged when you book.', deposit),
    {
      ...schedule('balance', 'deferred', `The balance, charged on ${dateOf(dueAt)}.`, rooms - deposit),
      due_at: timestamp(dueAt),
    },
    taxLater,
  ];
  return [payNow, { id: 'deposit', title: 'Deposit now, the rest later', schedules }, payThere];
}

function schedule(id: string, type: Schedule['type'], plain: string, amount: number): Schedule {
  return { id, type, description: { plain }, amount };
}
