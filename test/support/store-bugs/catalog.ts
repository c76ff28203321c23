import { priceIn } from '../../../workers/test-stores/flower-shop/markets.ts';
import { findVariant } from '../../../workers/test-stores/flower-shop/products.ts';
import type { Loose, StoreBug } from './bug.ts';

export const catalogBugs: StoreBug[] = [
  {
    id: 'cursor-skips-one',
    title: 'The cursor points one past the next product, so each page break loses one',
    spec: 'shopping/catalog/search.md',
    mutation: (hit) => ({
      call({ tool, args }, next) {
        const pagination = tool === 'search_catalog' && args.catalog?.pagination;
        const offset = /^after-(\d+)$/.exec(pagination?.cursor)?.[1];
        if (offset) {
          pagination.cursor = `after-${Number(offset) + 1}`;
          hit();
        }
        return next();
      },
    }),
  },
  {
    id: 'lookup-repeats-product',
    title: 'Lookup gives one product for each variant found, so two variants of a product list it twice',
    spec: 'shopping/catalog/lookup.md',
    mutation: () => ({
      show(found, tool) {
        if (tool !== 'lookup_catalog') return;
        found.products = found.products.flatMap((product: Loose) =>
          product.variants.map((variant: Loose) => ({ ...product, variants: [variant] })),
        );
      },
    }),
  },
  {
    id: 'search-shows-base-price',
    title: "The search index gives every variant its product's base price, and checkout charges the real one",
    spec: 'shopping/catalog/index.md',
    mutation: () => ({
      show(found, tool) {
        for (const { variants, price_range } of tool === 'search_catalog' ? found.products : []) {
          for (const variant of variants) variant.price.amount = price_range.min.amount;
        }
      },
    }),
  },
  {
    id: 'next-page-unfiltered',
    title: 'A search with a cursor forgets its filters',
    spec: 'shopping/catalog/search.md',
    mutation: (hit) => ({
      call({ args: { catalog } }, next) {
        if (catalog?.pagination?.cursor && catalog.filters) {
          catalog.filters = { price: { min: 0 } };
          hit();
        }
        return next();
      },
    }),
  },
  {
    id: 'availability-of-product',
    title: 'A variant is shown as available while any variant of its product is',
    spec: 'shopping/catalog/index.md',
    mutation: () => ({
      show(found, tool) {
        for (const { variants } of tool === 'search_catalog' ? found.products : []) {
          const available = variants.some(({ availability }: Loose) => availability.available);
          for (const variant of variants) variant.availability = { available };
        }
      },
    }),
  },
  {
    id: 'filter-in-default-currency',
    title: "A price filter is compared with dollar prices, whatever the context's currency",
    spec: 'shopping/catalog/search.md',
    mutation: (hit) => ({
      call({ args: { catalog } }, next) {
        const price = catalog?.context?.currency === 'EUR' && catalog.filters?.price;
        for (const bound of Object.keys(price || {})) {
          price[bound] = priceIn('EUR', price[bound]);
          hit();
        }
        return next();
      },
    }),
  },
  {
    id: 'lookup-not-converted',
    title: "Lookup gives dollar amounts under the context's currency",
    spec: 'shopping/catalog/lookup.md',
    mutation: () => ({
      show({ products = [] }, tool) {
        if (tool !== 'lookup_catalog') return;
        for (const { id, price } of products.flatMap(({ variants }: Loose) => variants))
          price.amount = findVariant(id)?.price;
      },
    }),
  },
];
