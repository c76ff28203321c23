/**
 * A JSON number that a double would change, such as 9007199254740993 or 1e400. Every other number is a plain one.
 * Arithmetic takes the nearest double; `String` and JSON take the digits as they were written.
 */
export class ExactNumber extends Number {
  /** Counts the times that `toJSON` had to round, so that `toJson` knows when to write again with more care. */
  static rounded = 0;
  readonly #text: string;

  constructor(text: string) {
    super(text);
    this.#text = text;
  }

  override toString(): string {
    return this.#text;
  }

  /** For the `JSON.stringify` of libraries and of users' programs. Node 20 lacks `rawJSON`, and so rounds. */
  toJSON(): unknown {
    const { rawJSON } = JSON as { rawJSON?: (text: string) => unknown };
    if (rawJSON) return rawJSON(this.#text);
    ExactNumber.rounded++;
    return this.valueOf();
  }
}

export type JsonNumber = number | ExactNumber;

/** `text` is a number in JSON's syntax. */
export function readNumber(text: string): JsonNumber {
  const nearest = Number(text);
  if (String(nearest) === text) return nearest;
  // An integer must keep its form too: 1e+21 is no id, and no integer to a typed parser.
  const isKept = /[.eE]/.test(text) && Number.isFinite(nearest) && canonical(text) === canonical(nearest);
  return isKept ? nearest : new ExactNumber(text);
}

export function isNumber(value: unknown): value is JsonNumber {
  return typeof value === 'number' || value instanceof ExactNumber;
}

export function isInteger(value: unknown): value is JsonNumber {
  if (!(value instanceof ExactNumber)) return Number.isInteger(value);
  const { digits, point } = decimalOf(value);
  return digits.length <= point;
}

/** Negative, zero or positive, as for `sort`. */
export function compareNumbers(one: JsonNumber, other: JsonNumber): number {
  if (Number(one) !== Number(other)) return Number(one) - Number(other);
  const [a, b] = [decimalOf(one), decimalOf(other)];
  return a.sign - b.sign || a.sign * (a.point - b.point || Number(a.digits > b.digits) - Number(a.digits < b.digits));
}

/** The same text for every way to write one value. */
export function canonical(number: JsonNumber | string): string {
  const { sign, digits, point } = decimalOf(number);
  return `${sign < 0 ? '-' : ''}0.${digits}e${point}`;
}

/** The nearest finite double, for code that takes nothing else. */
export function nearestDouble(number: JsonNumber): number {
  return Math.max(-Number.MAX_VALUE, Math.min(Number(number), Number.MAX_VALUE));
}

/** The value is `sign × 0.digits × 10^point`, and the digits neither start nor end with a zero. */
function decimalOf(number: JsonNumber | string): { sign: number; digits: string; point: number } {
  const [mantissa = '', exponent = 0] = String(number).split(/e/i);
  const [whole = '', fraction = ''] = mantissa.replace('-', '').split('.');
  const all = whole + fraction;
  const start = all.search(/[1-9]/);
  if (start < 0) return { sign: 0, digits: '', point: 0 };
  let end = all.length;
  while (all[end - 1] === '0') end--;
  const point = whole.length - start + Number(exponent);
  return { sign: mantissa.startsWith('-') ? -1 : 1, digits: all.slice(start, end), point };
}
