import type { Message } from './messages.ts';

// Business outcomes as stores word them, with or without the specification's codes.

export const OUT_OF_STOCK =
  /out.of.stock|(insufficient|not.enough|exceeds?( the)?( available)?).(stock|inventory)|inventory.exhausted|item_unavailable|sold.out|only \d+ (left|in stock|available)/i;
export const UNDELIVERABLE =
  /undeliverable|no_delivery|not_?(deliver|ship)|(cannot|do not) (be )?(deliver|ship)|unsupported.{0,12}(country|address|region)/i;
const DECLINED = /(payment|card|charge)( was| has been)?.declined|payment_failed|insufficient.funds/i;
/** A validator may quote any of those words as a value. */
const VALIDATION = /\b(one of|enum|expected|must be)\b/i;

export function hasError(messages: readonly Message[], pattern: RegExp): boolean {
  return messages.some(({ type, code, content }) => type === 'error' && pattern.test(`${code} ${content}`));
}

/** The words are about the sale, so nothing in the form of the request needs changing. */
export function saysBusinessOutcome(words: string): boolean {
  return !VALIDATION.test(words) && [OUT_OF_STOCK, UNDELIVERABLE, DECLINED].some((pattern) => pattern.test(words));
}
