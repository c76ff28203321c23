import type { Message } from '../kit/errors.ts';
import type { BuyerContext } from './inputs.ts';

export type Currency = 'USD' | 'EUR';

const EUROS_PER_DOLLAR = 0.9;

/** Where the shop delivers, with the rate of tax there. */
const MARKETS = new Map<string, { taxRate: number; currency: Currency }>([
  ['US', { taxRate: 0.08, currency: 'USD' }],
  ['CA', { taxRate: 0.13, currency: 'USD' }],
  ['GB', { taxRate: 0.2, currency: 'USD' }],
  ['DE', { taxRate: 0.19, currency: 'EUR' }],
  ['ES', { taxRate: 0.21, currency: 'EUR' }],
  ['FR', { taxRate: 0.2, currency: 'EUR' }],
  ['IE', { taxRate: 0.23, currency: 'EUR' }],
  ['IT', { taxRate: 0.22, currency: 'EUR' }],
  ['NL', { taxRate: 0.21, currency: 'EUR' }],
]);

export const COUNTRIES = [...MARKETS.keys()];

/** Undefined where the shop does not deliver. */
export function taxRateIn(country: string): number | undefined {
  return MARKETS.get(country.toUpperCase())?.taxRate;
}

export function currencyFor(context: BuyerContext, otherwise: Currency = 'USD'): Currency {
  const wanted = context?.currency?.toUpperCase();
  if (wanted === 'USD' || wanted === 'EUR') return wanted;
  return MARKETS.get(context?.address_country?.toUpperCase() ?? '')?.currency ?? otherwise;
}

export function currencyNotes(context: BuyerContext, currency: Currency): Message[] {
  if (!context?.currency || context.currency.toUpperCase() === currency) return [];
  const content = `This shop sells in USD and EUR only. Prices are in ${currency}.`;
  return [{ type: 'info', code: 'currency_unavailable', content }];
}

export function priceIn(currency: Currency, usCents: number): number {
  return currency === 'USD' ? usCents : Math.round(usCents * EUROS_PER_DOLLAR);
}
