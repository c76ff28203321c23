import { asObject, asString, type JsonObject, objectsIn } from '../json.ts';
import { DAY_MS } from '../time.ts';
import { DISCOUNT } from '../ucp/capabilities.ts';
import { type Action, operationOn } from '../ucp/operations.ts';
import { type Change, type Line, lineFor, requestBody } from '../ucp/requests.ts';
import type { Resource } from '../ucp/resource.ts';
import { type Fixtures, MADE_UP_ID } from './scenario.ts';

const SAMPLE_SIZE = 5;
const PERSON = { first_name: 'Test', last_name: 'Buyer', email: 'buyer@example.com' };
const MADE_UP_CODE = 'CARTWRIGHT-NO-SUCH-CODE';

/** The bodies that probe a checkout or a booking. */
interface Bodies {
  /** The least that opens one. */
  plain(held?: Resource): JsonObject;
  /** More of everything, and a person. */
  enlarged(held?: Resource): JsonObject;
  unknownItem: JsonObject;
  /** Valid but for a number that no store should take. */
  absurd: JsonObject;
}

/** Variants on sale, the last of each product first: the first is the one that everybody tests. */
export function sampleOf({ products }: Fixtures): string[] {
  const onSale = products.map(({ variants }) =>
    variants.filter(({ id, available, raw }) => id && available !== false && !raw.quantity_unit).toReversed(),
  );
  const rounds = Array.from({ length: SAMPLE_SIZE }, (_, round) =>
    onSale.slice(0, 3).flatMap((variants) => variants[round]?.id ?? []),
  );
  return [...new Set(rounds.flat())].slice(0, SAMPLE_SIZE);
}

export function line(itemId: string | undefined, quantity: number, held?: Resource): Line {
  return lineFor(itemId ?? '', quantity, held);
}

/** A checkout request in this store's version, in the journey's currency. Without a change it has no items. */
export function checkoutBasics({ store, session }: Fixtures, change: Change = {}, held?: Resource): JsonObject {
  return requestBody('checkout', store.version, { currency: asString(session?.opening.currency), ...change }, held);
}

export function lacksSession({ session }: Fixtures): string | false {
  return !session && 'No checkout or booking was opened.';
}

/** The tools and bodies for the store's checkout, or else its booking. */
export function requestsFor(
  known: Fixtures,
): Bodies & { kind: string; tools: Record<'create' | 'get' | 'update' | 'cancel', string> } {
  const { kind = 'checkout', opening = {} } = known.session ?? {};
  const tool = (action: Action): string => operationOn(kind, action)?.tool ?? '';
  const tools = { create: tool('create'), get: tool('get'), update: tool('update'), cancel: tool('cancel') };
  return { kind, tools, ...(kind === 'booking' ? bookingBodies(known.store.version, opening) : checkoutBodies(known)) };
}

function checkoutBodies(known: Fixtures): Bodies {
  const { itemId } = known;
  const second = sampleOf(known).find((id) => id !== itemId);
  const step = known.session?.last.lineItems?.find((each) => each.itemId === itemId)?.quantity || 1;
  const codes = (...list: string[]): Change => (known.has(DISCOUNT) ? { codes: list } : {});
  // These updates test replacement, so they name no buyer or address that they do not mean to set.
  const body = (lines: Line[], more?: Change, held?: Resource): JsonObject =>
    checkoutBasics(known, { lines, buyer: null, address: null, ...more }, held);
  const added = second ? [line(second, 1)] : [];
  return {
    plain: (held) => body([line(itemId, step, held)], held && codes(), held),
    enlarged: (held) => body([line(itemId, 2 * step, held), ...added], { buyer: PERSON, ...codes(MADE_UP_CODE) }, held),
    unknownItem: body([line(MADE_UP_ID, 1)]),
    absurd: body([line(itemId, 0)]),
  };
}

function bookingBodies(version: string, { property, stays }: JsonObject): Bodies {
  const { guest_assignments: _, ...stay } = objectsIn(stays)[0] ?? {};
  const dates = asObject(stay.stay_dates);
  const end = Date.parse(asString(dates.end_date) ?? '');
  const stay_dates = end ? { ...dates, end_date: new Date(end + DAY_MS).toISOString().slice(0, 10) } : dates;
  const guest_assignments = [{ guest_id: 'guest-1', role: 'primary' }];
  const body = (change?: Change): JsonObject =>
    requestBody('booking', version, { propertyId: asObject(property).id, stays: [stay], ...change });
  const guests = [{ id: 'guest-1', ...PERSON }];
  return {
    plain: () => body(),
    enlarged: () => body({ stays: [{ ...stay, stay_dates, guest_assignments }], buyer: PERSON, guests }),
    unknownItem: body({ propertyId: MADE_UP_ID }),
    absurd: body({ stays: [{ ...stay, occupancy: { adults: 99, total: 99 } }] }),
  };
}
