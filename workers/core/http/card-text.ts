// Card data in free text, known by its shape or by the words before it.
import { MASK } from './rewrite.ts';

const GAP = '(?:[ .+\\u00a0\\u2009\\u202f\\u2010-\\u2015-]{1,3}|%20)';
/** Digits that are no part of a word, a decimal or an id such as `chk_…`. It starts with digits so that the search can skip ahead. */
const DIGITS = new RegExp(
  `\\d{4}(?<=(?:^|\\W|%[0-9A-F]{2}|\\\\[nrt])\\d{4})(?<!(?:\\d\\.|%)\\d{4})(?:\\d{8,15}(?!\\.\\d)|(?:${GAP}\\d{4,6}){2,7}(?:${GAP}\\d{1,3})?)(?![A-Za-z\\d])`,
  'g',
);
const GROUPS = new RegExp(`(${GAP})`);
/** Visa, Mastercard, Mir, American Express, JCB, Discover, UnionPay and Maestro, at their usual lengths. */
const USUAL_NUMBER = /^(?:3[47]\d{13}|(?:[456]\d|2[2-7]|35)\d{14})$/;
/** These lengths are also those of Shopify's ids, GTINs and snowflake ids, so the digits alone prove nothing. */
const RARE_NUMBER = /^(?:3[0689]\d{12,17}|[456]\d{12,18})$/;
const AFTER_CARD_WORD = /(?:card|visa|diners|maestro|\bcc|\bpan)(?:[\W_]{0,3}(?:number|num|no))?(?: is)?\W{0,4}$/i;
const AFTER_ID_WORD =
  /(?:(?:\b|_)(?:ids?|sku|gtin|variant|tracking(?: number)?|order (?:number|no|#))\W{0,3}|gid:\/\/\w+\/\w+\/|\/(?:products|variants|orders|carts|checkout-sessions|files)\/)$/i;

const CODE_AFTER_WORD =
  /((?:(?<![a-z])(?:cv[cvn]2?|csc|ccv)|(?:security|card|verification)[ _+-]?code)(?:[ _-]?(?:code|number))?(?: is| of)?(?:\W|%20|%3A){0,4})\d{3,4}(?![\w-])/gi;
/** As people write a card: its number, perhaps the expiry, then the code. */
const CODE_AFTER_NUMBER =
  /^((?:[ ,;|]{1,3}(?:exp\w{0,7}\W{1,2})?\d\d?[/|-]\d{2,4})?[ ,;|]{1,3})\d{3,4}(?![\w/-]|\.\d)/i;

/** A processor's prefix, then random characters. Published test tokens such as `tok_visa` are words. */
const PREFIXED_TOKEN = /\b(?:tok|pm|spt|vt|src|ctoken|tokencc|cnon)[_:](?=[\w-]{0,64}\d)[\w-]{12,}/g;
const TOKEN_AFTER_WORD =
  /((?:(?:payment|card)[ _+-]?(?:token|nonce)|pay (?:with|using) (?:the |my )?token)(?: is)?[ :="'`]{1,4})((?=[\w.-]{0,64}[\d_])[\w.-]{5,}\w)/gi;

export interface TextSearch {
  /** The digits of numbers that are known to be cards. Those found are added. */
  numbers: Set<string>;
  /** The text is an id, in which only a known number counts. */
  isId: boolean;
}

function passesLuhn(digits: string): boolean {
  let sum = 0;
  for (let index = 0; index < digits.length; index++) {
    const value = Number(digits[digits.length - 1 - index]) * (1 + (index % 2));
    sum += value > 9 ? value - 9 : value;
  }
  return sum % 10 === 0;
}

function isCard(groups: string[], before: string, { numbers, isId }: TextSearch): boolean {
  const digits = groups.join('');
  if (numbers.has(digits)) return true;
  const isRare = RARE_NUMBER.test(digits) && (groups.length > 1 || AFTER_CARD_WORD.test(before));
  return !isId && (isRare || USUAL_NUMBER.test(digits)) && passesLuhn(digits) && !AFTER_ID_WORD.test(before);
}

/** Where a card lies in a run of groups of digits, which may take in a postcode before it or an expiry after it. */
function findCard(run: string, before: string, search: TextSearch): { start: number; end: number } | undefined {
  const pieces = run.split(GROUPS);
  for (let first = 0; first < pieces.length; first += 2) {
    for (const count of [4, 5, 3, 1]) {
      const window = pieces.slice(first, first + 2 * count - 1);
      if (window.length < 2 * count - 1) continue;
      const groups = window.filter((_, index) => index % 2 === 0);
      if (!isCard(groups, before, search)) continue;
      search.numbers.add(groups.join(''));
      const start = pieces.slice(0, first).join('').length;
      return { start, end: start + window.join('').length };
    }
  }
  return undefined;
}

/** Whether text has a card number that needs no word before it. It may yet turn out to be an id. */
export function mayHoldNumber(text: string, numbers: ReadonlySet<string>): boolean {
  return (text.match(DIGITS) ?? []).some((run) => findCard(run, '', { numbers: new Set(numbers), isId: false }));
}

/** Masks card numbers and security codes. */
export function hideCardsInText(text: string, search: TextSearch): string {
  if (!/\d{3}/.test(text)) return text;
  let masked = '';
  let copied = 0;
  DIGITS.lastIndex = 0;
  for (let run = DIGITS.exec(text); run; run = DIGITS.exec(text)) {
    const card = findCard(run[0], text.slice(Math.max(run.index - 40, 0), run.index), search);
    if (!card) continue;
    masked += text.slice(copied, run.index + card.start) + MASK;
    copied = run.index + card.end;
    DIGITS.lastIndex = copied;
    const [code, lead] = CODE_AFTER_NUMBER.exec(text.slice(copied, copied + 40)) ?? [];
    if (!code || /^.\d{4}.\d{4}/.test(text.slice(copied, copied + 10))) continue;
    masked += lead + MASK;
    copied += code.length;
    DIGITS.lastIndex = copied;
  }
  return (masked + text.slice(copied)).replace(CODE_AFTER_WORD, `$1${MASK}`);
}

export function hideTokensInText(text: string, hide: (token: string) => string): string {
  return text
    .replace(TOKEN_AFTER_WORD, (_, lead: string, token: string) => lead + hide(token))
    .replace(PREFIXED_TOKEN, (token) => hide(token));
}
