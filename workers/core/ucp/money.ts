import { ExpiringCache } from '../cache.ts';
import { asString, isObject } from '../json.ts';
import { isInteger, isNumber, type JsonNumber } from '../numbers.ts';

export interface Money {
  /** In minor units. A fraction means that the store wrote more decimals than its currency has. */
  amount: JsonNumber;
  currency: string | null;
}

// ISO 4217, which the protocol names. `Intl` follows everyday usage instead, and differs for IDR, HUF, IQD and others.
const CURRENCIES_BY_EXPONENT: readonly (readonly [number, string])[] = [
  [0, 'BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX UYI VND VUV XAF XOF XPF'],
  [3, 'BHD IQD JOD KWD LYD OMR TND'],
  [4, 'CLF UYW'],
];
const CURRENCY_CODE = /^[A-Za-z]{3}$/;
const DECIMAL = /^-?\d{1,20}(\.\d{1,20})?$/;

/** Making a format costs far more than using it. */
const formats = new ExpiringCache<Intl.NumberFormat>({ capacity: 100 });

function currencyExponent(currency: string | null | undefined): number {
  if (!currency || !CURRENCY_CODE.test(currency)) return 2;
  return CURRENCIES_BY_EXPONENT.find(([, codes]) => codes.includes(currency.toUpperCase()))?.[0] ?? 2;
}

/** Reads an integer of minor units, a decimal of major units, or `{amount, currency}` holding either. */
export function readMoney(value: unknown, fallbackCurrency?: string | null): Money | null {
  const amount = isObject(value) ? value.amount : value;
  const named = isObject(value) ? asString(value.currency ?? value.currency_code ?? value.currencyCode) : undefined;
  const currency = named ?? fallbackCurrency ?? null;
  if (isInteger(amount)) return { amount, currency };
  if (!isNumber(amount) && typeof amount !== 'string') return null;
  const decimal = isNumber(amount) ? String(Number(amount)) : amount.trim();
  // Moving the point in the text is exact, where 1.15 * 100 is not.
  return DECIMAL.test(decimal) ? { amount: Number(`${decimal}e${currencyExponent(currency)}`), currency } : null;
}

/** Shows any form that `readMoney` takes. What is not money is shown as it came, or as a dash. */
export function formatMoney(value: unknown, fallbackCurrency?: string | null, locale = 'en-US'): string {
  const money = readMoney(value, fallbackCurrency);
  if (!money) return asString(isObject(value) ? value.amount : value) ?? '–';
  const { amount, currency } = money;
  const exponent = currencyExponent(currency);
  if (!Number.isFinite(Number(amount))) return [String(amount), currency].filter(Boolean).join(' ');
  // `Intl` reads every digit of a text, where a division would round.
  const [mantissa, power = 0] = String(amount).split(/e/i);
  const major = `${mantissa}e${Number(power) - exponent}` as `${number}`;
  const most = isInteger(amount) ? exponent : exponent + 4;
  const isCode = currency !== null && CURRENCY_CODE.test(currency);
  const key = `${locale} ${isCode && currency} ${most}`;
  const digits = { minimumFractionDigits: exponent, maximumFractionDigits: most };
  const format =
    formats.get(key) ??
    formats.set(key, new Intl.NumberFormat(locale, isCode ? { style: 'currency', currency, ...digits } : digits));
  return [format.format(major), !isCode && currency].filter(Boolean).join(' ');
}
