import { ExactNumber, readNumber } from './numbers.ts';

// The platform's parser and writer do the work. A number that they would change passes through them as a string.

const LONG_NUMBER = /(?:^|[:,[])\s*-?(?:[\d.]{16}|[\d.]{1,15}[eE][+-]?\d{3})/;
const NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?$/;

type Replacer = (key: string, value: unknown) => unknown;

/** Fewer than 16 digits, with an exponent of fewer than three, always fit a double. */
export function mayHoldExactNumber(text: string): boolean {
  return LONG_NUMBER.test(text);
}

/** `JSON.parse`, but a number that a double would change is read as an `ExactNumber`. */
export function fromJson<Value = unknown>(text: string): Value {
  if (!mayHoldExactNumber(text)) return JSON.parse(text);
  const mark = newMark();
  const quoted = quoteNumbers(text, mark);
  if (quoted === text) return JSON.parse(text);
  // A reviver would recurse, and overflow the stack on a deep document.
  const root = { value: JSON.parse(quoted) };
  const holders: Record<string, unknown>[] = [root];
  for (const holder of holders) {
    for (const [key, member] of Object.entries(holder)) {
      if (typeof member === 'object' && member !== null) holders.push(member as Record<string, unknown>);
      else if (typeof member === 'string' && member.startsWith(mark)) {
        holder[key] = new ExactNumber(member.slice(mark.length));
      }
    }
  }
  return root.value;
}

/** `JSON.stringify`, but an `ExactNumber` is written digit for digit on every runtime, and given as it is to `replacer`. */
export function toJson(value: unknown, replacer?: Replacer | null, indent?: number): string {
  if (!replacer) {
    const { rounded } = ExactNumber;
    const text = JSON.stringify(value, null, indent);
    if (ExactNumber.rounded === rounded) return text;
  }
  let mark = '';
  function write(this: Record<string, unknown>, key: string, converted: unknown): unknown {
    const original = this[key] instanceof ExactNumber ? this[key] : converted;
    const member = replacer ? replacer(key, original) : original;
    if (!(member instanceof ExactNumber)) return member;
    mark ||= newMark();
    return `${mark}${member}`;
  }
  const text = JSON.stringify(value, write, indent);
  return mark ? unquoteNumbers(text, mark) : text;
}

/** A prefix that no document can hold, by chance or by design. */
export function newMark(): string {
  return `number-${crypto.getRandomValues(new Uint32Array(3)).join('-')}:`;
}

/** Turns each number that a double would change into a string that starts with `mark`. Broken JSON stays broken. */
function quoteNumbers(text: string, mark: string): string {
  const tokens = /"|([-\d][-+.\deE]*)(\s*:)?/g;
  let quoted = '';
  let copied = 0;
  for (let token = tokens.exec(text); token; token = tokens.exec(text)) {
    const [, number, colon] = token;
    if (number === undefined) tokens.lastIndex = endOfString(text, token.index) + 1;
    else if (!colon && mayHoldExactNumber(number) && NUMBER.test(number) && readNumber(number) instanceof ExactNumber) {
      quoted += `${text.slice(copied, token.index)}"${mark}${number}"`;
      copied = tokens.lastIndex;
    }
  }
  return quoted + text.slice(copied);
}

/** The reverse, also in JSON that has since been written into a string. */
export function unquoteNumbers(text: string, mark: string): string {
  return text.replace(new RegExp(`(\\\\?")${mark}([-+.\\deE]+)\\1`, 'g'), '$2');
}

/** The index of the quote that closes a string, or the text's length. */
export function endOfString(text: string, opening: number): number {
  for (let quote = text.indexOf('"', opening + 1); quote !== -1; quote = text.indexOf('"', quote + 1)) {
    let before = quote - 1;
    while (text[before] === '\\') before--;
    if ((quote - before) % 2 === 1) return quote;
  }
  return text.length;
}
