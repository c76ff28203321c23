import { asObject, type JsonObject, objectsIn } from '../json.ts';
import { clip } from '../text.ts';
import { effectOf } from '../ucp/effects.ts';
import { operationFor } from '../ucp/operations.ts';
import { firstText, readId } from '../ucp/payload.ts';
import { createCall } from '../ucp/requests.ts';
import { BUYER } from './buyer.ts';
import { searchFor } from './catalog.ts';
import { changedStay } from './changes.ts';
import { COMMON_QUERIES } from './default-task.ts';
import { acceptedIn, finish, noItem, stuck } from './ending.ts';
import { fillArguments } from './fill.ts';
import type { Ending, Journey, ShoppingTask, StoreInfo } from './journey.ts';
import { type Matches, missingFrom, noMatch } from './match.ts';

const ADULTS = 2;
const ANY_STAY = /^(?:rooms?|hotels?|stay|rate|place)$/;

interface Rate {
  title: string;
  property: string;
  /** What names the stay: its own id, or its room type and rate plan. */
  stay: JsonObject;
  /** The names of its room, rate, property and town. */
  names?: string;
}

/** UCP has no lodging search, so this is whichever tool of the store's own looks like one. It has no REST form. */
function searchToolOf({ tools }: StoreInfo): StoreInfo['tools'][number] | undefined {
  return tools.find(
    ({ name, description }) =>
      !operationFor(name) &&
      effectOf(name, description) === 'read' &&
      /^(search|find|list).*(propert|hotel|room|stay|rate|availab)/i.test(name),
  );
}

function ratesIn(payload: unknown): Rate[] {
  const { properties, hotels, results } = asObject(payload);
  return objectsIn(properties ?? hotels ?? results).flatMap((property) =>
    objectsIn(property.stays ?? property.rates).flatMap((stay) => {
      const [id, room, plan] = [stay, stay.accommodation_type, stay.rate_plan].map((part) => readId(asObject(part).id));
      const named = room && plan ? { accommodation_type: { id: room }, rate_plan: { id: plan } } : id && { id };
      const title = [asObject(stay.accommodation_type), property]
        .flatMap((part) => firstText(part, 'title', 'name') ?? [])
        .join(' at ');
      const propertyId = readId(property.id);
      const { address_locality, city } = asObject(property.address);
      const labels = [stay, stay.rate_plan].map((part) => firstText(asObject(part), 'title', 'name'));
      const names = [title, ...labels, address_locality, city].filter((name) => typeof name === 'string').join(' ');
      return named && propertyId
        ? { title: clip(title || propertyId, 120), property: propertyId, stay: named, names }
        : [];
    }),
  );
}

function matchRates(rates: Rate[], words: string[]): Matches<Rate> {
  const judged = rates.map((rate) => ({ ...rate, missing: missingFrom(rate.names ?? '', words) }));
  return { found: judged.filter(({ missing }) => missing.length === 0), whyNot: noMatch(words, judged) };
}

export function* findRates(task: ShoppingTask, store: StoreInfo): Journey<Rate[] | Ending> {
  const [property, room, plan] = task.itemId?.split('/') ?? [];
  if (property && room) {
    const stay = plan ? { accommodation_type: { id: room }, rate_plan: { id: plan } } : { id: room };
    return [{ title: `${room} at ${property}`, property, stay }];
  }
  const search = searchToolOf(store);
  if (!search) return noItem('This store has no search, so I need an item id: PROPERTY/ROOM_TYPE/RATE_PLAN.');
  const words = task.requirements?.words.filter((word) => !ANY_STAY.test(word));
  const asked = words ? [words.join(' ')] : task.queries.slice(0, 2);
  // A search may know nothing of room types, so the last one asks for anything on those dates.
  const queries = task.queries === COMMON_QUERIES ? [''] : [...new Set([...asked, ''])];
  const argumentsFor = (query: string): JsonObject =>
    fillArguments(search.inputSchema, {
      ...task.stay,
      adults: task.requirements?.adults ?? ADULTS,
      query: query || undefined,
    });
  return yield* searchFor({ ...task, queries }, search.name, argumentsFor, (payload) =>
    matchRates(ratesIn(payload), words ?? []),
  );
}

/** Search, rate and booking. */
export function* book(task: ShoppingTask, store: StoreInfo): Journey {
  if (task.quantity > 1) return noItem('I book one room in a task.');
  const adults = task.requirements?.adults ?? ADULTS;
  const rates = yield* findRates(task, store);
  if (!Array.isArray(rates)) return rates;
  let ending: Ending = noItem('I found no room.');
  for (const { title, property, stay } of rates) {
    const stays = [{ ...stay, stay_dates: task.stay, occupancy: { adults, total: adults } }];
    const call = createCall('booking', store.version, { propertyId: property, stays, buyer: BUYER });
    const say = `Asking for ${title}, ${task.stay.start_date} to ${task.stay.end_date}.`;
    const reply = yield { stage: 'checkout', ...call, say };
    const opened = acceptedIn(reply);
    if (opened) {
      const doubt = task.requirements?.doubt ?? changedStay(opened, task.stay, adults);
      const requirements = task.requirements && { ...task.requirements, doubt };
      return yield* finish({ ...task, requirements }, store, 'booking', 'checkout', opened);
    }
    ending = stuck('checkout', `The store did not hold ${title}.`, reply);
    if (!reply.ok) break;
  }
  return ending;
}
