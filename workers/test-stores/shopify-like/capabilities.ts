import { CART, CHECKOUT, DISCOUNT, FULFILLMENT, LOOKUP, ORDER, SEARCH } from '../flower-shop/capabilities.ts';
import type { Capability, Json } from '../kit/merchant.ts';

export const AUGUST = '2026-08-25';
export const APRIL = '2026-04-08';

export const ASK = 'dev.ucp.common.ask';
export const LOCATION_SEARCH = 'dev.ucp.common.location.search';
export const LOCATION_LOOKUP = 'dev.ucp.common.location.lookup';
export const CONSENT = 'dev.ucp.shopping.buyer_consent';
export const OWN_CATALOG = 'dev.shopify.catalog';

const SINCE_AUGUST = [CONSENT, ASK, LOCATION_SEARCH, LOCATION_LOOKUP];

export const capabilities: Capability[] = [
  { name: CHECKOUT, spec: 'checkout', schema: 'shopping/checkout' },
  { name: FULFILLMENT, spec: 'fulfillment', schema: 'shopping/fulfillment', extends: [CHECKOUT, CART] },
  { name: DISCOUNT, spec: 'discount', schema: 'shopping/discount', extends: [CHECKOUT, CART] },
  { name: CONSENT, spec: 'buyer-consent', schema: 'shopping/buyer_consent', extends: [CART, CHECKOUT] },
  { name: CART, spec: 'cart', schema: 'shopping/cart' },
  { name: ORDER, spec: 'order', schema: 'shopping/order' },
  { name: SEARCH, spec: 'catalog', schema: 'shopping/catalog_search' },
  { name: LOOKUP, spec: 'catalog', schema: 'shopping/catalog_lookup' },
  { name: OWN_CATALOG, spec: '', schema: 'shopify_catalog', extends: [SEARCH, LOOKUP] },
  { name: ASK, spec: 'common/ask', schema: 'common/ask' },
  { name: LOCATION_SEARCH, spec: 'common/location/search', schema: 'common/location_search' },
  { name: LOCATION_LOOKUP, spec: 'common/location/lookup', schema: 'common/location_lookup' },
];

/** In full, as both the profile and every reply list them. */
export function declareCapabilities(version: string, only?: ReadonlySet<string>): Record<string, Json[]> {
  const listed = capabilities.filter(
    ({ name }) => (only?.has(name) ?? true) && (version >= AUGUST || !SINCE_AUGUST.includes(name)),
  );
  return Object.fromEntries(listed.map((capability) => [capability.name, [declare(capability, version)]]));
}

function declare({ name, spec, schema, extends: parents }: Capability, version: string): Json {
  const links =
    name === OWN_CATALOG
      ? {
          spec: 'https://shopify.dev/docs/agents/catalog/storefront-catalog',
          schema: `https://shopify.dev/ucp/schemas/${version}/${schema}.json`,
        }
      : {
          spec: `https://ucp.dev/${version}/specification/${spec}`,
          schema: `https://ucp.dev/${version}/schemas/${schema}.json`,
        };
  const oneShipment =
    version >= AUGUST
      ? { multi_destination: [], method_combinations: [['shipping']] }
      : { allows_multi_destination: { shipping: false }, allows_method_combinations: [['shipping']] };
  return {
    version,
    ...links,
    ...(parents && { extends: parents, requires: { protocol: { min: version } } }),
    ...(name === FULFILLMENT && { config: oneShipment }),
  };
}

export function paymentHandlers(): Record<string, Json[]> {
  const folder = 'https://shopify.dev/ucp/card-payment-handler/2026-01-15';
  const links = { spec: `${folder}/spec.md`, schema: `${folder}/schema.json` };
  const config = { payment_methods: [{ type: 'card', enabled_card_brands: ['bogus'] }] };
  return { 'dev.shopify.card': [{ id: 'shopify.card', version: '2026-01-15', ...links, config }] };
}
