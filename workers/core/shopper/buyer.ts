import { asArray, asObject, asString, type JsonObject, objectsIn } from '../json.ts';
import { isFirstRelease } from '../ucp/dialect.ts';
import type { Market } from './journey.ts';

/** Nobody: the domain and the phone number are both reserved for examples. */
export const BUYER = {
  first_name: 'Test',
  last_name: 'Buyer',
  email: 'buyer@example.com',
  phone_number: '+14155550100',
};

export const TEST_TOKEN = 'tok_visa';

const PLACES = [
  {
    currency: 'USD',
    address_locality: 'San Francisco',
    address_region: 'CA',
    postal_code: '94105',
    address_country: 'US',
  },
  { currency: 'EUR', address_locality: 'Berlin', address_region: 'BE', postal_code: '10115', address_country: 'DE' },
  {
    currency: 'GBP',
    address_locality: 'London',
    address_region: 'ENG',
    postal_code: 'EC1A 1BB',
    address_country: 'GB',
  },
  { currency: 'CAD', address_locality: 'Toronto', address_region: 'ON', postal_code: 'M5H 2N2', address_country: 'CA' },
  { currency: 'AUD', address_locality: 'Sydney', address_region: 'NSW', postal_code: '2000', address_country: 'AU' },
  {
    currency: 'JPY',
    address_locality: 'Chiyoda',
    address_region: 'Tokyo',
    postal_code: '100-0005',
    address_country: 'JP',
  },
  { currency: 'INR', address_locality: 'Mumbai', address_region: 'MH', postal_code: '400001', address_country: 'IN' },
];

/** Addresses to try, starting where the store's currency is spent. */
export function addressesFor(currency: string | null): JsonObject[] {
  const { email: _, ...contact } = BUYER;
  const likelyFirst = PLACES.toSorted((a, b) => Number(b.currency === currency) - Number(a.currency === currency));
  return likelyFirst.map(({ currency: _, ...place }) => ({ ...contact, street_address: '1 Example Street', ...place }));
}

/** A test token for the handler most likely to take one. A mock handler may list the tokens that it knows. */
function testInstrument({ paymentHandlers, version }: Market): JsonObject {
  const handler =
    paymentHandlers.find(({ id, name }) => /test|mock|sandbox/i.test(`${id} ${name}`)) ?? paymentHandlers[0];
  const token = asString(asArray(asObject(handler?.config).supported_tokens)[0]) ?? TEST_TOKEN;
  const card = isFirstRelease(version) ? { brand: 'visa', last_digits: '4242' } : { selected: true };
  return {
    id: 'card_1',
    handler_id: handler?.id ?? 'card',
    type: 'card',
    ...card,
    credential: { type: 'token', token },
  };
}

/** Adds what every instrument must have. A bare token goes into the credential, where stores read it and we mask it. */
function completed({ token, ...given }: JsonObject, market: Market): JsonObject {
  const { id, handler_id, type } = testInstrument(market);
  return { id, handler_id, type, ...(token !== undefined && { credential: { type: 'token', token } }), ...given };
}

/** The payment that the caller gave, or else a test one. */
export function paymentAt(market: Market, given: JsonObject | undefined): JsonObject {
  if (!given) return { instruments: [testInstrument(market)] };
  return { ...given, instruments: objectsIn(given.instruments).map((instrument) => completed(instrument, market)) };
}
