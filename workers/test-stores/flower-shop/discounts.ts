import type { Message } from '../kit/errors.ts';
import { type Currency, priceIn } from './markets.ts';

export interface AppliedDiscount {
  code: string;
  title: string;
  amount: number;
}

interface Offer {
  title: string;
  percent?: number;
  /** Both in US cents. */
  off?: number;
  minimum?: number;
  expired?: boolean;
}

const OFFERS = new Map<string, Offer>([
  ['WELCOME10', { title: '10% welcome discount', percent: 10 }],
  ['BLOOM5', { title: 'Bloom voucher', off: 500, minimum: 3000 }],
  ['LASTSPRING', { title: 'Spring sale', percent: 20, expired: true }],
]);

/** Applies the codes in order, each to what the ones before it left. */
export function applyCodes(
  codes: string[],
  subtotal: number,
  currency: Currency,
): { applied: AppliedDiscount[]; warnings: Message[] } {
  const applied: AppliedDiscount[] = [];
  const warnings: Message[] = [];
  let left = subtotal;
  for (const [index, typed] of codes.entries()) {
    const code = typed.trim().toUpperCase();
    const offer = OFFERS.get(code);
    const refuse = (reason: string, content: string): void => {
      warnings.push({ type: 'warning', code: `discount_code_${reason}`, content, path: `$.discounts.codes[${index}]` });
    };
    if (!offer) refuse('invalid', 'This code does not exist.');
    else if (offer.expired) refuse('expired', 'This code has expired.');
    else if (applied.some((each) => each.code === code)) refuse('already_applied', 'This code is already applied.');
    else if (subtotal < priceIn(currency, offer.minimum ?? 1))
      refuse('user_ineligible', 'The order is too small for this code.');
    else {
      const amount = offer.percent ? Math.round((left * offer.percent) / 100) : priceIn(currency, offer.off ?? 0);
      applied.push({ code, title: offer.title, amount });
      left -= amount;
    }
  }
  return { applied, warnings };
}
