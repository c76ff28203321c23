import type { ShoppingTask } from './journey.ts';
import { readStay } from './stay.ts';

/** Tried when nobody says what to look for. Most catalogs answer to one of them; the empty one browses. */
export const COMMON_QUERIES = ['gift', '', 'classic', 'shirt', 'rose', 'coffee', 'a', '*'];

/** A task that no person worded: buy anything, or what `query` or `itemId` names. */
export function defaultTask(
  given: Partial<Pick<ShoppingTask, 'itemId' | 'order' | 'payment'>> & { query?: string },
  now: number,
): ShoppingTask {
  const { query, order = false, ...rest } = given;
  return { ...rest, order, queries: query ? [query] : COMMON_QUERIES, quantity: 1, stay: readStay('', now).dates };
}
