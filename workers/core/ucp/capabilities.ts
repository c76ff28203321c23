import type { Capability } from '../../contract/discover.ts';
import type { SpecPage } from './spec-pages.ts';
import type { Version } from './versions.ts';

export const SHOPPING = 'dev.ucp.shopping';
export const LODGING = 'dev.ucp.lodging';
export const COMMON = 'dev.ucp.common';

export const CHECKOUT = 'dev.ucp.shopping.checkout';
export const CART = 'dev.ucp.shopping.cart';
export const SEARCH = 'dev.ucp.shopping.catalog.search';
export const LOOKUP = 'dev.ucp.shopping.catalog.lookup';
export const ORDER = 'dev.ucp.shopping.order';
export const FULFILLMENT = 'dev.ucp.shopping.fulfillment';
export const DISCOUNT = 'dev.ucp.shopping.discount';
export const BUYER_CONSENT = 'dev.ucp.shopping.buyer_consent';
export const IDENTITY_LINKING = 'dev.ucp.common.identity_linking';
export const BOOKING = 'dev.ucp.lodging.booking';
export const PAYMENT_TERMS = 'dev.ucp.common.payment.terms';
export const CANCELLATION_POLICY = 'dev.ucp.lodging.policy.cancellation';

export interface OwnCapability {
  name: string;
  since: Version;
  page: SpecPage;
  /** Its schema's path, under the version's `schemas/`. */
  schema: string;
  /** What it extends, each parent with the version from which it may. */
  parents?: Readonly<Record<string, Version>>;
}

/** The capabilities that Cartwright runs. Stores match these names exactly: `catalog.search`, never `catalog`. */
export const OWN_CAPABILITIES: readonly OwnCapability[] = [
  { name: CHECKOUT, since: '2026-01-11', page: 'checkout', schema: 'shopping/checkout' },
  { name: CART, since: '2026-04-08', page: 'cart', schema: 'shopping/cart' },
  { name: SEARCH, since: '2026-04-08', page: 'catalog', schema: 'shopping/catalog_search' },
  { name: LOOKUP, since: '2026-04-08', page: 'catalog', schema: 'shopping/catalog_lookup' },
  { name: ORDER, since: '2026-01-11', page: 'order', schema: 'shopping/order' },
  {
    name: FULFILLMENT,
    since: '2026-01-11',
    page: 'fulfillment',
    schema: 'shopping/fulfillment',
    parents: { [CHECKOUT]: '2026-01-11' },
  },
  {
    name: DISCOUNT,
    since: '2026-01-11',
    page: 'discount',
    schema: 'shopping/discount',
    parents: { [CHECKOUT]: '2026-01-11', [CART]: '2026-04-08' },
  },
  {
    name: BUYER_CONSENT,
    since: '2026-01-11',
    page: 'buyer-consent',
    schema: 'shopping/buyer_consent',
    parents: { [CHECKOUT]: '2026-01-11', [CART]: '2026-08-25' },
  },
  { name: IDENTITY_LINKING, since: '2026-04-08', page: 'identity-linking', schema: 'common/identity_linking' },
  { name: `${COMMON}.ask`, since: '2026-08-25', page: 'ask', schema: 'common/ask' },
  { name: `${COMMON}.location.search`, since: '2026-08-25', page: 'location-search', schema: 'common/location_search' },
  { name: `${COMMON}.location.lookup`, since: '2026-08-25', page: 'location-lookup', schema: 'common/location_lookup' },
  { name: BOOKING, since: '2026-09-24', page: 'booking', schema: 'lodging/booking' },
  {
    name: PAYMENT_TERMS,
    since: '2026-08-25',
    page: 'terms',
    schema: 'common/payment_terms',
    parents: { [CHECKOUT]: '2026-08-25', [BOOKING]: '2026-09-24' },
  },
  {
    name: CANCELLATION_POLICY,
    since: '2026-09-24',
    page: 'booking',
    schema: 'lodging/policy_cancellation',
    parents: { [BOOKING]: '2026-09-24' },
  },
];

/** Declared only to see that a store then demands a mandate. Cartwright cannot sign one. */
export function mandatesIn(version: Version): OwnCapability {
  const [name, schema] =
    version < '2026-08-25'
      ? ['dev.ucp.shopping.ap2_mandate', 'shopping/ap2_mandate']
      : ['dev.ucp.common.payment.ap2_mandate', 'common/payment_ap2_mandate'];
  return { name, schema, since: version, page: 'checkout', parents: { [CHECKOUT]: version } };
}

/** The rest of what the specification has published, in one version or another. */
const OTHER_PUBLISHED = [
  'dev.ucp.shopping.ap2_mandate',
  'dev.ucp.shopping.permalink',
  'dev.ucp.common.loyalty',
  'dev.ucp.common.payment.ap2_mandate',
  'dev.ucp.common.payment.authentication',
  'dev.ucp.common.payment.split_payments',
];

export const PUBLISHED_CAPABILITIES = [...OWN_CAPABILITIES.map(({ name }) => name), ...OTHER_PUBLISHED];

export function isSpecName(name: string): boolean {
  return name.startsWith('dev.ucp.');
}

export function activeNames(capabilities: readonly Capability[] = []): Set<string> {
  return new Set(capabilities.flatMap(({ name, status }) => (status === 'active' ? name : [])));
}
