import type { Merchant } from '../kit/merchant.ts';
import { CART, CHECKOUT, DISCOUNT, FULFILLMENT, LOOKUP, ORDER, SEARCH } from './capabilities.ts';
import { serveImage } from './images.ts';

export const flowerShop: Merchant = {
  title: 'Flower shop',
  service: 'shopping',
  versions: ['2026-08-25', '2026-04-08'],
  capabilities: [
    { name: SEARCH, spec: 'catalog/search', schema: 'shopping/catalog_search' },
    { name: LOOKUP, spec: 'catalog/lookup', schema: 'shopping/catalog_lookup' },
    { name: CART, spec: 'cart', schema: 'shopping/cart' },
    { name: CHECKOUT, spec: 'checkout', schema: 'shopping/checkout' },
    { name: FULFILLMENT, spec: 'fulfillment', schema: 'shopping/fulfillment', extends: [CHECKOUT] },
    { name: DISCOUNT, spec: 'discount', schema: 'shopping/discount', extends: [CHECKOUT, CART] },
    { name: ORDER, spec: 'order', schema: 'shopping/order' },
  ],
  delegations: ['payment.credential', 'fulfillment.address_change'],
  operations: async () => (await import('./operations.ts')).operations,
  page: async (request, visit) =>
    serveImage(visit.path) ?? (await import('../pages/serve-page.ts')).servePage(request, visit),
};
