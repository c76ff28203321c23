import { asObject, type JsonObject, objectsIn } from '../json.ts';
import { readMethods } from '../ucp/fulfillment.ts';
import { cardInstrument, TEST_CARD } from '../ucp/payment.ts';
import { shipTo } from '../ucp/requests.ts';

export interface Payment {
  handlerId: string;
  token: string;
}

const INSTRUMENT_ID = 'cartwright_instrument';
const DESTINATION_ID = 'cartwright_destination';

/** The part of a checkout that answers a payment delegation. Choosing an instrument gives no token yet. */
export function paymentAnswer(version: string, handlerId: string, token?: string): JsonObject {
  const instrument = { ...cardInstrument(version, { handlerId, token, display: TEST_CARD }), id: INSTRUMENT_ID };
  return { payment: { selected_instrument_id: INSTRUMENT_ID, instruments: [instrument] } };
}

/** The answer replaces all fulfillment methods, so those that do not ship are sent back as they came. */
export function addressAnswer(version: string, checkout: unknown, address: Record<string, string>): JsonObject {
  const methods = readMethods(checkout).map(({ raw }) => raw);
  const line_item_ids = objectsIn(asObject(checkout).line_items).map(({ id }) => id);
  const shipping = methods.find(({ type }) => type === 'shipping') ?? { line_item_ids };
  const changed = { ...shipping, ...shipTo(version, { id: DESTINATION_ID, ...address }) };
  return { fulfillment: { methods: [changed, ...methods.filter((method) => method !== shipping)] } };
}
