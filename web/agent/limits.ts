import { formatCount } from '../../workers/core/text.ts';

/** Thousands may be set off by a comma, a point, a space or an underscore. */
const WHOLE_NUMBER = /^(?:\d+|[1-9]\d{0,2}([,._\s])\d{3}(?:\1\d{3})*)$/;

/** A limit as it was typed. A blank one takes the default. Without `most`, the range is left to the API. */
export function readLimit(typed: string, most?: number): { value?: number; error?: string } {
  const text = typed.normalize('NFKC').trim();
  if (text === '') return {};
  const value = WHOLE_NUMBER.test(text) ? Number(text.replace(/\D/g, '')) : Number.NaN;
  if (most === undefined) return Number.isNaN(value) ? { error: 'Must be a whole number' } : { value };
  return value >= 1 && value <= most ? { value } : { error: `Give a whole number from 1 to ${formatCount(most)}.` };
}
