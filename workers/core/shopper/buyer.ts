import { asArray, asObject, asString, type JsonObject, objectsIn } from '../json.ts';
import { cardInstrument, TEST_CARD } from '../ucp/payment.ts';
import type { StoreInfo } from './journey.ts';

/** Nobody: the domain and the phone number are both reserved for examples. */
export const BUYER = {
  first_name: 'Test',
  last_name: 'Buyer',
  email: 'buyer@example.com',
  phone_number: '+14155550100',
};

export const TEST_TOKEN = 'tok_visa';

/** Currency, city, region, postal code and country. */
const PLACES = [
  ['USD', 'San Francisco', 'CA', '94105', 'US'],
  ['EUR', 'Berlin', 'BE', '10115', 'DE'],
  ['GBP', 'London', 'ENG', 'EC1A 1BB', 'GB'],
  ['CAD', 'Toronto', 'ON', 'M5H 2N2', 'CA'],
  ['AUD', 'Sydney', 'NSW', '2000', 'AU'],
  ['JPY', 'Chiyoda', 'Tokyo', '100-0005', 'JP'],
  ['INR', 'Mumbai', 'MH', '400001', 'IN'],
];

/** Addresses to try, starting where the store's currency is spent. */
export function addressesFor(currency: string | null): JsonObject[] {
  const { email: _, ...contact } = BUYER;
  const likelyFirst = PLACES.toSorted(([a], [b]) => Number(b === currency) - Number(a === currency));
  return likelyFirst.map(([, address_locality, address_region, postal_code, address_country]) => {
    const place = { address_locality, address_region, postal_code, address_country };
    return { ...contact, street_address: '1 Example Street', ...place };
  });
}

/** A test token for the handler most likely to take one. A mock handler may list the tokens that it knows. */
function testInstrument({ paymentHandlers, version }: StoreInfo): JsonObject {
  const handler =
    paymentHandlers.find(({ id, name }) => /test|mock|sandbox/i.test(`${id} ${name}`)) ?? paymentHandlers[0];
  const token = asString(asArray(asObject(handler?.config).supported_tokens)[0]) ?? TEST_TOKEN;
  return cardInstrument(version, { handlerId: handler?.id ?? 'card', token, display: TEST_CARD });
}

/** Adds what every instrument must have. A bare token goes into the credential, where stores read it and we mask it. */
function completed({ token, ...given }: JsonObject, store: StoreInfo): JsonObject {
  const { id, handler_id, type } = testInstrument(store);
  return { id, handler_id, type, ...(token !== undefined && { credential: { type: 'token', token } }), ...given };
}

/** The payment that the caller gave, or else a test one. */
export function paymentAt(store: StoreInfo, given: JsonObject | undefined): JsonObject {
  if (!given) return { instruments: [testInstrument(store)] };
  return { ...given, instruments: objectsIn(given.instruments).map((instrument) => completed(instrument, store)) };
}
