import { asObject, asString, isSame, type JsonObject, objectsIn } from '../json.ts';
import { versionHas } from './dialect.ts';

export const TEST_CARD = { brand: 'visa', last_digits: '4242' };
/** For a version that demands a card's brand and digits, which a token does not reveal. */
const UNKNOWN_CARD = { brand: 'unknown', last_digits: '0000' };

/** The payment handlers that checkouts or profiles name. The first release lists them under `payment`. */
export function paymentHandlerIds(...documents: unknown[]): string[] {
  const handlers = documents.map(asObject).flatMap(({ ucp, payment }) => {
    const registry = Object.values(asObject(asObject(ucp).payment_handlers));
    return [...registry, asObject(payment).handlers].flatMap(objectsIn);
  });
  return [...new Set(handlers.flatMap(({ id }) => asString(id) ?? []))];
}

/** A selected card. Without a token it can be chosen, but cannot pay. */
export function cardInstrument(
  version: string,
  card: { handlerId: string; token?: string; credentialType?: string; display?: typeof TEST_CARD },
): JsonObject {
  const { handlerId, token, credentialType = 'token', display } = card;
  return {
    id: 'card_1',
    handler_id: handlerId,
    type: 'card',
    ...(versionHas(version, 'flatCard') ? (display ?? UNKNOWN_CARD) : { selected: true, ...(display && { display }) }),
    ...(token !== undefined && { credential: { type: credentialType, token } }),
  };
}

/** The instrument that a `payment` object selects, in any version. */
export function selectedInstrument(payment: unknown): JsonObject | undefined {
  const { instruments, selected_instrument_id: chosen } = asObject(payment);
  return objectsIn(instruments).find(({ id, selected }) => selected === true || (id && isSame(id, chosen)));
}

/** A `payment` object, from one or from a lone instrument. */
export function paymentOf(given: JsonObject | undefined): JsonObject | undefined {
  return given === undefined || 'instruments' in given ? given : { instruments: [given] };
}
