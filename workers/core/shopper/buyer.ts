import { asArray, asObject, asString, type JsonObject, objectsIn } from '../json.ts';
import { cardInstrument, paymentHandlerIds, selectedInstrument, TEST_CARD } from '../ucp/payment.ts';
import type { Resource } from '../ucp/resource.ts';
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

/** The handler most likely to take a test token. A checkout that names handlers has narrowed the profile's. */
function likelyHandler({ paymentHandlers }: StoreInfo, held?: Resource): { id: string; token: string } | undefined {
  const named = paymentHandlerIds(held?.raw);
  const ids = named.length > 0 ? named : paymentHandlers.flatMap(({ id }) => id ?? []);
  const handlers = ids.map((id) => ({ ...paymentHandlers.find((handler) => handler.id === id), id }));
  const handler = handlers.find(({ id, name }) => /test|mock|sandbox/i.test(`${id} ${name}`)) ?? handlers[0];
  // A mock handler may list the tokens that it knows.
  const token = asString(asArray(asObject(handler?.config).supported_tokens)[0]) ?? TEST_TOKEN;
  return handler && { id: handler.id, token };
}

/**
 * The payment that the caller gave, with what an instrument must have, or else a test one. An instrument for which
 * nobody names a handler is left out.
 */
export function paymentAt(store: StoreInfo, given: JsonObject | undefined, held?: Resource): JsonObject {
  const { version } = store;
  const handler = likelyHandler(store, held);
  if (!given) {
    const card =
      handler && cardInstrument(version, { handlerId: handler.id, token: handler.token, display: TEST_CARD });
    return { instruments: card ? [card] : [] };
  }
  const instruments = objectsIn(given.instruments).flatMap(({ token, ...instrument }, _, all) => {
    const handlerId = asString(instrument.handler_id) ?? handler?.id;
    if (handlerId === undefined) return [];
    const { id, handler_id, type, selected, ...ofCard } = cardInstrument(version, { handlerId });
    const isCard = (instrument.type ?? type) === type;
    // A bare token goes into the credential, where stores read it and we mask it.
    const credential = token !== undefined && { credential: { type: 'token', token } };
    const selection = selected && all.length === 1 ? { selected } : {};
    return { id, handler_id, type, ...selection, ...(isCard && ofCard), ...credential, ...instrument };
  });
  return { ...given, instruments };
}

/** What names the instrument of a payment, without anything that could pay. */
export function selectionOf(payment: JsonObject): JsonObject | undefined {
  const instrument = selectedInstrument(payment) ?? objectsIn(payment.instruments)[0];
  if (!instrument) return undefined;
  const { id, handler_id, type, selected, brand, last_digits, display } = instrument;
  return { id, handler_id, type, selected, brand, last_digits, display };
}
