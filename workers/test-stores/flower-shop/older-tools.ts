import { z } from 'zod';
import { text } from '../kit/inputs.ts';
import { type Operation, operation } from '../kit/merchant.ts';
import { getProduct, searchCatalog } from './catalog.ts';
import { olderSearchInput } from './inputs.ts';

/** The names that stores used before UCP had a catalog. They take flat arguments and need no profile. */
export const olderTools: Operation[] = [
  operation({
    name: 'search_shop_catalog',
    description:
      'Older form of search_catalog, not part of UCP. Returns the products that match a query, with their variants.',
    effect: 'read',
    input: olderSearchInput,
    output: { products: 'array' },
    run: ({ query, limit }, dealing) => ({
      products: searchCatalog({ query, pagination: { limit } }, dealing).products,
    }),
  }),
  operation({
    name: 'get_product_details',
    description:
      'Older form of get_product, not part of UCP. Returns one product with its options, variants and prices.',
    effect: 'read',
    input: z.object({ product_id: text('A product id from search_shop_catalog, e.g. red-roses.') }),
    output: { product: 'object' },
    run: ({ product_id }, dealing) => ({ product: getProduct({ id: product_id }, dealing).product }),
  }),
];
