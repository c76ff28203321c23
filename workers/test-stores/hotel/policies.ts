import type { Message } from '../kit/errors.ts';
import type { Dealing } from '../kit/merchant.ts';
import { dateOf } from './calendar.ts';
import { CANCELLATION } from './capabilities.ts';
import { formatMoney, type Property } from './properties.ts';
import { freeCancellationEnds, localTaxOn, refundabilityOf, type Stay } from './stays.ts';

const LOCAL_TAX = 'com.example.local_tax';
const LOCAL_TAX_PATH = '$.totals[2]';

export interface Policy {
  type: string;
  description: { plain: string };
  applies_to: string[];
  refundability?: string;
}

/** The policies, and the disclosures that a guest must be shown before booking. */
export function policiesFor(
  stays: Stay[],
  property: Property,
  dealing: Dealing,
): { policies: Policy[]; disclosures: Message[] } {
  const cancellations = stays.map((stay, index) => cancellationPolicy(stay, index, dealing));
  const tax = localTaxPolicy(stays, property);
  const disclosed = [tax, ...cancellations.filter(({ refundability }) => refundability === 'non_refundable')];
  return {
    policies: [...(dealing.capabilities.has(CANCELLATION) ? cancellations : []), tax],
    disclosures: disclosed.map(({ type, description, applies_to }) => ({
      type: 'warning',
      code: type,
      content: description.plain,
      path: applies_to[0],
      presentation: 'disclosure',
    })),
  };
}

function cancellationPolicy(stay: Stay, index: number, dealing: Dealing): Policy {
  const refundability = refundabilityOf(stay, dealing);
  const plain = {
    refundable: `Cancel free of charge before ${dateOf(freeCancellationEnds(stay))}. After that the first night is charged.`,
    partially_refundable: 'Arrival is less than two days away, so the first night is charged if you cancel.',
    non_refundable:
      'This rate cannot be changed or refunded. If you cancel or do not arrive, the whole price of the room is kept.',
  }[refundability];
  return { type: CANCELLATION, description: { plain }, applies_to: [`$.stays[${index}]`], refundability };
}

function localTaxPolicy(stays: Stay[], property: Property): Policy {
  const { localTax, currency, address } = property;
  const plain =
    `${localTax.title}: ${address.address_locality} charges ${formatMoney(localTax.amount, currency)} for each adult and night, ` +
    `${formatMoney(localTaxOn(stays, property), currency)} for this booking. It is part of the total shown, ` +
    'but the hotel collects it when you check in, whichever way you pay for the room.';
  return { type: LOCAL_TAX, description: { plain }, applies_to: [LOCAL_TAX_PATH] };
}
