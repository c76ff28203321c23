import { asObject, asString } from '../../json.ts';
import { LOOKUP, SEARCH } from '../../ucp/capabilities.ts';
import type { Product } from '../../ucp/products.ts';
import { type Bench, type Lane, MADE_UP_ID } from './lane.ts';

const NO_SEARCH = 'No search found anything.';

/** The product with the most variants, which has the most to get wrong. */
function richest({ products, has }: Bench): Product | string {
  if (!has(LOOKUP)) return 'The store has no lookup capability.';
  const usable = products.filter(({ id, variants }) => id && variants.some((variant) => variant.id));
  return usable.toSorted((one, other) => other.variants.length - one.variants.length)[0] ?? 'No product was seen.';
}

export const pagingLane: Lane = {
  purposes: ['first-page', 'next-page'],
  requests: 2,
  plan({ has, search, ask, recorder }) {
    if (!has(SEARCH) || !search) return NO_SEARCH;
    return async () => {
      const first = await ask('first-page', 'search_catalog', { catalog: { ...search, pagination: { limit: 1 } } });
      const page = asObject(asObject(first?.payload).pagination);
      const cursor = page.has_next_page === true && asString(page.cursor);
      if (!cursor) return recorder.omit('No search gave a cursor.', 'next-page');
      return ask('next-page', 'search_catalog', { catalog: { ...search, pagination: { limit: 1, cursor } } });
    };
  },
};

export const emptySearchLane: Lane = {
  purposes: ['empty-search'],
  requests: 1,
  plan: ({ has, search, ask }) =>
    has(SEARCH) && search ? () => ask('empty-search', 'search_catalog', { catalog: {} }) : NO_SEARCH,
};

export const lookupLane: Lane = {
  purposes: ['lookup', 'lookup-unknown', 'unknown-product'],
  requests: 3,
  plan(bench) {
    const product = richest(bench);
    if (typeof product === 'string') return product;
    const another = bench.products.find(({ id }) => id !== product.id)?.variants[0];
    const ids = [...new Set([product.id, product.variants.at(-1)?.id, another?.id].filter(Boolean))];
    return () =>
      Promise.all([
        bench.ask('lookup', 'lookup_catalog', { catalog: { ids } }),
        bench.ask('lookup-unknown', 'lookup_catalog', { catalog: { ids: [product.id, MADE_UP_ID] } }),
        bench.ask('unknown-product', 'get_product', { catalog: { id: MADE_UP_ID } }),
      ]);
  },
};

export const variantLane: Lane = {
  purposes: ['variant', 'selection'],
  requests: 2,
  plan(bench) {
    const product = richest(bench);
    if (typeof product === 'string') return product;
    // The last variant, since a store that ignores the question gives the first.
    const last = product.variants.findLast(({ id }) => id);
    const selected = product.variants.findLast(
      ({ options, available }) =>
        available !== false && options.length > 0 && options.length === product.options.length,
    )?.options;
    if (!selected) bench.recorder.omit('No product with options was seen.', 'selection');
    return () =>
      Promise.all([
        bench.ask('variant', 'get_product', { catalog: { id: last?.id } }),
        selected && bench.ask('selection', 'get_product', { catalog: { id: product.id, selected } }),
      ]);
  },
};
