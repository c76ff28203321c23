/** Thousands may be set off by a comma, a point, a space or an underscore. */
const WHOLE_NUMBER = /^(?:\d+|[1-9]\d{0,2}([,._\s])\d{3}(?:\1\d{3})*)$/;

/** A limit as it was typed. A blank one takes the default, and the API checks the range. */
export function readLimit(typed: string): { value?: number; error?: string } {
  const text = typed.normalize('NFKC').trim();
  if (text === '') return {};
  return WHOLE_NUMBER.test(text) ? { value: Number(text.replace(/\D/g, '')) } : { error: 'Must be a whole number' };
}
