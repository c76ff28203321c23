import type { JsonObject } from '../json.ts';
import { clip } from '../text.ts';
import { isErrorOutcome } from '../ucp/messages.ts';
import { type Product, readProducts } from '../ucp/products.ts';
import { noItem, stuck } from './ending.ts';
import { type Choice, type Ending, hasTool, type Journey, type ShoppingTask, type StoreInfo } from './journey.ts';
import { type Matches, matchProducts } from './match.ts';

const MAX_CHOICES = 3;

/** What the person asked for, or else the first variant on sale of each product, in the store's order. */
export function choicesIn(products: Product[], task: ShoppingTask): Matches<Choice> {
  if (task.requirements) return matchProducts(products, task, task.requirements);
  const found = products.flatMap(({ id: productId, title, variants }) => {
    const variant = variants.find(({ id, available }) => id !== null && available !== false);
    return variant?.id
      ? { id: variant.id, title: clip(title, 80), currency: variant.price?.currency ?? null, productId }
      : [];
  });
  return { found };
}

/** Tries each of the task's searches until one finds something on sale. */
export function* searchFor<Found>(
  task: ShoppingTask,
  tool: string,
  argumentsFor: (query: string) => JsonObject,
  foundIn: (payload: unknown) => Matches<Found>,
): Journey<Found[] | Ending> {
  let firstReason: string | undefined;
  for (const [index, query] of task.queries.entries()) {
    const reply = yield {
      stage: 'search',
      tool,
      arguments: argumentsFor(query),
      say: query ? `Searching for “${query}”.` : 'Browsing the catalog, with no search words.',
    };
    // A store whose search works may still refuse a browse, or a word that is too short.
    if (!reply.ok && index === 0) return stuck('search', 'The search failed.', reply);
    if (!reply.ok) continue;
    const { found, whyNot, isFinal } = foundIn(reply.payload);
    if (found.length > 0) return found.slice(0, MAX_CHOICES);
    if (isFinal && whyNot) return noItem(whyNot);
    const isRefused = task.requirements && isErrorOutcome(reply.payload);
    firstReason ??= isRefused ? stuck('search', 'The search was refused.', reply).say : whyNot;
  }
  const tried = task.queries.filter(Boolean).map((query) => `“${query}”`);
  return noItem(firstReason ?? `I found nothing on sale${tried.length > 0 ? ` for ${tried.join(', ')}` : ''}.`);
}

/** A few things to buy, best first: the task's own item, or what the catalog offers. */
export function* chooseItems(task: ShoppingTask, store: StoreInfo): Journey<Choice[] | Ending> {
  if (task.itemId) return [{ id: task.itemId, title: task.itemId, currency: null }];
  if (!hasTool(store, 'search_catalog')) {
    return noItem('This store has no catalog search, so I need an item id, as in “buy item sku-123”.');
  }
  const read = (payload: unknown): Matches<Choice> => choicesIn(readProducts(payload), task);
  const argumentsFor = (query: string): JsonObject => ({
    catalog: query ? { query } : { filters: { price: { min: 1 } } },
  });
  const found = yield* searchFor(task, 'search_catalog', argumentsFor, read);
  const [first, ...others] = Array.isArray(found) ? found : [];
  if (!first?.productId || !hasTool(store, 'get_product')) return found;
  const reply = yield {
    stage: 'product',
    tool: 'get_product',
    arguments: { catalog: { id: first.productId } },
    say: `Looking at ${first.title}.`,
  };
  // A product's own reply may list fewer variants than the search did, and the person's words have chosen among those.
  return [(!task.requirements && read(reply.payload).found[0]) || first, ...others];
}
