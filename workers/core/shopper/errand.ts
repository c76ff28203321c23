import { DAY_MS } from '../time.ts';
import type { Errand } from './journey.ts';

const MAX_WORDS = 4;

/** Tried when nobody says what to look for. Most catalogues answer to one of them; the empty one browses. */
export const COMMON_QUERIES = ['gift', '', 'classic', 'shirt', 'rose', 'coffee', 'a', '*'];

const FILLER = new Set(
  `a about add also an and any anything are at basket be before best book bring but buy by can cart cheap cheapest check
  checkout could deliver delivered do dont dozen find for from get give go hotel i id im in into is it its just like look
  looking me my need next nice night nights no not of on only or order out pay paying place please purchase put reserve room
  search send ship shop show so some something stay stop store take than that the them then this to under up us want we week
  weekend what with without would you your`.split(/\s+/),
);
const NUMBERS = ['one', 'two', 'three', 'four', 'five', 'six'];
const COUNT = `([1-9]\\d?|${NUMBERS.join('|')})`;
const QUANTITY = new RegExp(`\\b(?:buy|order|get|add|purchase|want|need)(?: me)? ${COUNT}\\b`);
const NIGHTS = new RegExp(`\\b${COUNT}[ -]nights?\\b`);
const ORDERS = /\b(buy|order|purchase|pay|book|reserve)\b/;
const HOLDS_BACK = /\b(dont|do not|never|without|before|stop at)\b[^.]{0,30}\b(buy|order|purchas|pay|book|checkout)/;
const ITEM_ID = /\b(?:(?:item|variant|sku)[ _-]?id|item|variant|sku|id)\b:? +["“'`]?([^\s"”'`,]*[\d_/:-][^\s"”'`,]*)/i;

function countIn(text: string, pattern: RegExp): number | undefined {
  const word = pattern.exec(text)?.[1];
  return word === undefined ? undefined : NUMBERS.indexOf(word) + 1 || Number(word);
}

function dayAt(time: number): string {
  return new Date(time).toISOString().slice(0, 10);
}

/** A Tuesday about a month off, when a hotel is likely to have a room. */
function quietDay(now: number): number {
  const earliest = now + 28 * DAY_MS;
  return earliest + ((9 - new Date(earliest).getUTCDay()) % 7) * DAY_MS;
}

function stayIn(text: string, now: number): Errand['stay'] {
  const [start = quietDay(now), end] = (text.match(/\b20\d\d-\d\d-\d\d\b/g) ?? [])
    .map(Date.parse)
    .filter(Number.isFinite);
  return { start_date: dayAt(start), end_date: dayAt(end ?? start + (countIn(text, NIGHTS) ?? 2) * DAY_MS) };
}

/** An errand with no task behind it: buy anything, or what `query` or `itemId` names. */
export function plainErrand(
  wish: Partial<Pick<Errand, 'itemId' | 'order' | 'payment'>> & { query?: string },
  now: number,
): Errand {
  const { query, order = false, ...rest } = wish;
  return { ...rest, order, queries: query ? [query] : COMMON_QUERIES, quantity: 1, stay: stayIn('', now) };
}

/** Reads a task as far as a script can: its search words, an item id, a count, dates, and whether it says to buy. */
export function errandFor(task: string, now: number): Errand {
  const text = task.toLowerCase().replace(/['’]/g, '');
  const words = (text.match(/\p{L}[\p{L}\p{M}-]*/gu) ?? []).filter(
    (word) => !FILLER.has(word) && !NUMBERS.includes(word),
  );
  const chosen = [...new Set(words)].slice(0, MAX_WORDS);
  return {
    // English puts the thing itself after the words that describe it.
    queries: chosen.length > 0 ? [...new Set([chosen.join(' '), ...chosen.toReversed()])] : COMMON_QUERIES,
    itemId: ITEM_ID.exec(task)?.[1]?.replace(/\.$/, ''),
    quantity: countIn(text, QUANTITY) ?? 1,
    order: ORDERS.test(text) && !HOLDS_BACK.test(text),
    stay: stayIn(text, now),
  };
}
