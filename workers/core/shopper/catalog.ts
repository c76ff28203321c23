import type { JsonObject } from '../json.ts';
import { clip } from '../text.ts';
import { type Product, readProducts } from '../ucp/products.ts';
import { stuck } from './ending.ts';
import { type Ending, type Errand, hasTool, type Journey, type Market } from './journey.ts';

const MAX_CHOICES = 3;

/** Something that can go in a basket. */
export interface Choice {
  id: string;
  title: string;
  currency: string | null;
  productId?: string | null;
}

/** The first variant on sale of each product, in the store's order. */
export function choicesIn(products: Product[]): Choice[] {
  return products.flatMap(({ id: productId, title, variants }) => {
    const variant = variants.find(({ id, available }) => id !== null && available !== false);
    return variant?.id
      ? { id: variant.id, title: clip(title, 80), currency: variant.price?.currency ?? null, productId }
      : [];
  });
}

/** Tries each of the errand's searches until one finds something on sale. */
export function* searchFor<Found>(
  errand: Errand,
  tool: string,
  argumentsFor: (query: string) => JsonObject,
  foundIn: (payload: unknown) => Found[],
): Journey<Found[] | Ending> {
  for (const [index, query] of errand.queries.entries()) {
    const reply = yield {
      stage: 'search',
      tool,
      arguments: argumentsFor(query),
      say: query ? `Searching for “${query}”.` : 'Browsing the catalogue, with no search words.',
    };
    // A store whose search works may still refuse a browse, or a word that is too short.
    if (!reply.ok && index === 0) return stuck('search', 'The search failed.', reply);
    const found = reply.ok ? foundIn(reply.payload) : [];
    if (found.length > 0) return found.slice(0, MAX_CHOICES);
  }
  const tried = errand.queries.filter(Boolean).map((query) => `“${query}”`);
  return { ending: 'no_item', stage: 'search', say: `I found nothing on sale for ${tried.join(', ')}.` };
}

/** A few things to buy, best first: the errand's own item, or what the catalogue offers. */
export function* chooseItems(errand: Errand, market: Market): Journey<Choice[] | Ending> {
  if (errand.itemId) return [{ id: errand.itemId, title: errand.itemId, currency: null }];
  if (!hasTool(market, 'search_catalog')) {
    return {
      ending: 'no_item',
      stage: 'search',
      say: 'This store has no catalogue search, so I need an item id, as in “buy item sku-123”.',
    };
  }
  const read = (payload: unknown): Choice[] => choicesIn(readProducts(payload));
  const argumentsFor = (query: string): JsonObject => ({
    catalog: query ? { query } : { filters: { price: { min: 1 } } },
  });
  const found = yield* searchFor(errand, 'search_catalog', argumentsFor, read);
  const [first, ...others] = Array.isArray(found) ? found : [];
  if (!first?.productId || !hasTool(market, 'get_product')) return found;
  const reply = yield {
    stage: 'product',
    tool: 'get_product',
    arguments: { catalog: { id: first.productId } },
    say: `Looking at ${first.title}.`,
  };
  return [read(reply.payload)[0] ?? first, ...others];
}
