import type { Errand } from './journey.ts';
import { readStay } from './stay.ts';

/** Tried when nobody says what to look for. Most catalogues answer to one of them; the empty one browses. */
export const COMMON_QUERIES = ['gift', '', 'classic', 'shirt', 'rose', 'coffee', 'a', '*'];

/** An errand with no task behind it: buy anything, or what `query` or `itemId` names. */
export function plainErrand(
  given: Partial<Pick<Errand, 'itemId' | 'order' | 'payment'>> & { query?: string },
  now: number,
): Errand {
  const { query, order = false, ...rest } = given;
  return { ...rest, order, queries: query ? [query] : COMMON_QUERIES, quantity: 1, stay: readStay('', now).dates };
}
