import type { Version } from './versions.ts';

/** Each page's path up to 2026-04-08, and from 2026-08-25, which sorted the pages into folders. */
const PAGES = {
  overview: ['overview', 'overview'],
  signatures: ['signatures', 'signatures'],
  checkout: ['checkout', 'shopping/checkout'],
  'checkout-mcp': ['checkout-mcp', 'shopping/checkout/mcp'],
  'checkout-rest': ['checkout-rest', 'shopping/checkout/rest'],
  cart: ['cart', 'shopping/cart'],
  catalog: ['catalog', 'shopping/catalog'],
  order: ['order', 'shopping/order'],
  fulfillment: ['fulfillment', 'shopping/extensions/fulfillment'],
  discount: ['discount', 'shopping/extensions/discount'],
  'buyer-consent': ['buyer-consent', 'shopping/extensions/buyer-consent'],
  'identity-linking': ['identity-linking', 'common/identity-linking'],
  ask: ['common/ask', 'common/ask'],
  'location-search': ['common/location/search', 'common/location/search'],
  'location-lookup': ['common/location/lookup', 'common/location/lookup'],
  terms: ['payment/extensions/terms', 'payment/extensions/terms'],
  booking: ['lodging/booking', 'lodging/booking'],
} as const;

export type SpecPage = keyof typeof PAGES;

export function specRoot(version: Version): string {
  return `https://ucp.dev/${version > '2026-08-25' ? 'draft' : version}`;
}

export function specUrl(version: Version, page: SpecPage): string {
  return `${specRoot(version)}/specification/${PAGES[page][version < '2026-08-25' ? 0 : 1]}/`;
}
