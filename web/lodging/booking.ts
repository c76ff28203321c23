import { asObject, asString, type JsonObject, objectsIn } from '../../workers/core/json.ts';
import type { Message } from '../../workers/core/ucp/messages.ts';
import { type PastCall, type StoreState, wasAnswered } from '../shop/store-state.ts';

const DATE = new Intl.DateTimeFormat('en', { dateStyle: 'medium', timeZone: 'UTC' });

/** A calendar date, which must not move with the reader's time zone. */
function formatDate(value: unknown): string {
  const text = asString(value) ?? '';
  return /^\d{4}-\d\d-\d\d$/.test(text) && !Number.isNaN(Date.parse(text)) ? DATE.format(Date.parse(text)) : text;
}

function count(value: unknown, one: string, many: string): string[] {
  return typeof value === 'number' && value > 0 ? [`${value} ${value === 1 ? one : many}`] : [];
}

export function describeStay({ stay_dates, occupancy }: JsonObject): string {
  const { start_date, end_date } = asObject(stay_dates);
  const { adults, children, total } = asObject(occupancy);
  const party = [...count(adults, 'adult', 'adults'), ...count(children, 'child', 'children')];
  const people = party.length > 0 ? party : count(total, 'guest', 'guests');
  return [`${formatDate(start_date)} to ${formatDate(end_date)}`, ...people].join(' · ');
}

export function describeAddress(address: unknown): string {
  const { street_address, address_locality, address_country } = asObject(address);
  return [street_address, address_locality, address_country].flatMap((part) => asString(part) ?? []).join(', ');
}

export function imageOf({ media }: JsonObject): unknown {
  return objectsIn(media).find(({ type }) => type === 'image')?.url;
}

/** A room type's or rate's title, or else its id. */
export function titleOf(value: unknown): string {
  return asString(asObject(value).title) ?? asString(asObject(value).id) ?? '';
}

export function isDisclosure({ presentation }: Message): boolean {
  return presentation === 'disclosure';
}

export const SEARCH = 'search_properties';

export function latestSearch({ history }: StoreState): PastCall | undefined {
  return history.findLast(({ tool }) => tool === SEARCH);
}

/** None for a search that failed or was refused: what an earlier one found is for other dates. */
export function propertiesIn(search: PastCall | undefined): JsonObject[] {
  return search && wasAnswered(search) ? objectsIn(asObject(search.payload).properties) : [];
}

/** Whether the selected payment term leaves all of the amount to be paid at the property. */
export function isPaidAtProperty(booking: JsonObject): boolean {
  const { terms, selected_term_id } = asObject(booking.payment);
  const schedules = objectsIn(objectsIn(terms).find(({ id }) => id === selected_term_id)?.schedules);
  return schedules.length > 0 && schedules.every(({ type }) => type === 'at_property');
}
