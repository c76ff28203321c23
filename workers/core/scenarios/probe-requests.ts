import { asObject, asString, type JsonObject, objectsIn } from '../json.ts';
import { fromJson, toJson } from '../json-text.ts';
import { DAY_MS } from '../time.ts';
import { DISCOUNT } from '../ucp/capabilities.ts';
import { type Action, operationOn } from '../ucp/operations.ts';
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

/** A line that the store already holds goes back with the id that the store gave it. */
export function line(itemId: string | undefined, quantity: number, held?: Resource): JsonObject {
  const id = held?.lineItems?.find((each) => each.itemId === itemId)?.id;
  return { ...(id && { id }), item: { id: itemId }, quantity };
}

/** What this store's version demands of every checkout request, as the journey sent it. */
export function checkoutBasics({ session }: Fixtures): JsonObject {
  const { currency, payment, context } = session?.opening ?? {};
  return fromJson(toJson({ currency, payment, context }));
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
  return { kind, tools, ...(kind === 'booking' ? bookingBodies(opening) : checkoutBodies(known)) };
}

function checkoutBodies(known: Fixtures): Bodies {
  const { itemId } = known;
  const basics = checkoutBasics(known);
  const second = sampleOf(known).find((id) => id !== itemId);
  const step = known.session?.last.lineItems?.find((each) => each.itemId === itemId)?.quantity || 1;
  const codes = (...list: string[]): JsonObject => (known.has(DISCOUNT) ? { discounts: { codes: list } } : {});
  return {
    plain: (held) => ({ ...basics, line_items: [line(itemId, step, held)], ...(held && codes()) }),
    enlarged: (held) => ({
      ...basics,
      line_items: [line(itemId, 2 * step, held), ...(second ? [line(second, 1)] : [])],
      buyer: PERSON,
      ...codes(MADE_UP_CODE),
    }),
    unknownItem: { ...basics, line_items: [line(MADE_UP_ID, 1)] },
    absurd: { ...basics, line_items: [line(itemId, 0)] },
  };
}

function bookingBodies({ property, stays }: JsonObject): Bodies {
  const { guest_assignments: _, ...stay } = objectsIn(stays)[0] ?? {};
  const dates = asObject(stay.stay_dates);
  const end = Date.parse(asString(dates.end_date) ?? '');
  const stay_dates = end ? { ...dates, end_date: new Date(end + DAY_MS).toISOString().slice(0, 10) } : dates;
  const guest_assignments = [{ guest_id: 'guest-1', role: 'primary' }];
  return {
    plain: () => ({ property, stays: [stay] }),
    enlarged: () => ({
      property,
      stays: [{ ...stay, stay_dates, guest_assignments }],
      booker: PERSON,
      guests: [{ id: 'guest-1', ...PERSON }],
    }),
    unknownItem: { property: { id: MADE_UP_ID }, stays: [stay] },
    absurd: { property, stays: [{ ...stay, occupancy: { adults: 99, total: 99 } }] },
  };
}
