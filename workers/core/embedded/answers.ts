import { asObject, asString, type JsonObject, objectsIn } from '../json.ts';

export interface Payment {
  handlerId: string;
  token: string;
}

const INSTRUMENT_ID = 'cartwright_instrument';
const DESTINATION_ID = 'cartwright_destination';

/** The handlers that a checkout accepts. The oldest version lists them under `payment`. */
export function paymentHandlerIds(checkout: unknown): string[] {
  const { ucp, payment } = asObject(checkout);
  const handlers = [
    ...Object.values(asObject(asObject(ucp).payment_handlers)).flatMap(objectsIn),
    ...objectsIn(asObject(payment).handlers),
  ];
  return [...new Set(handlers.flatMap((handler) => asString(handler.id) ?? []))];
}

/** The part of a checkout that answers a payment delegation. Choosing an instrument gives no token yet. */
export function paymentAnswer(version: string, handlerId: string, token?: string): JsonObject {
  const display = { brand: 'visa', last_digits: '4242' };
  const instrument = {
    id: INSTRUMENT_ID,
    handler_id: handlerId,
    type: 'card',
    ...(version === '2026-01-11' ? display : { selected: true, display }),
    ...(token !== undefined && { credential: { type: 'token', token } }),
  };
  return { payment: { selected_instrument_id: INSTRUMENT_ID, instruments: [instrument] } };
}

/** The answer replaces all fulfillment methods, so those that do not ship are sent back as they came. */
export function addressAnswer(version: string, checkout: unknown, address: Record<string, string>): JsonObject {
  const { fulfillment, line_items } = asObject(checkout);
  const methods = objectsIn(asObject(fulfillment).methods);
  const shipping = methods.find((method) => method.type === 'shipping') ?? {
    type: 'shipping',
    line_item_ids: objectsIn(line_items).map((line) => line.id),
  };
  const destination = { id: DESTINATION_ID, ...(version >= '2026-08-25' && { type: 'shipping_address' }), ...address };
  const changed = { ...shipping, selected_destination_id: DESTINATION_ID, destinations: [destination] };
  return { fulfillment: { methods: [changed, ...methods.filter((method) => method !== shipping)] } };
}
