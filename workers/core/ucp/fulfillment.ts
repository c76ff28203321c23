import { asObject, asString, isSame, type JsonObject, objectsIn } from '../json.ts';
import { readId } from './payload.ts';
import { readDescription } from './products.ts';
import { readTotals, totalOf } from './resource.ts';

export interface FulfillmentGroup {
  id: string | null;
  selectedOptionId: string | null;
  options: { id: string; title: string; description: string; total: unknown }[];
  raw: JsonObject;
}

export interface FulfillmentMethod {
  type: string | undefined;
  destinations: JsonObject[];
  selectedDestination: JsonObject | undefined;
  groups: FulfillmentGroup[];
  raw: JsonObject;
}

function readGroup(raw: JsonObject): FulfillmentGroup {
  const options = objectsIn(raw.options).map((option) => ({
    id: readId(option.id) ?? '',
    title: asString(option.title) ?? readId(option.id) ?? '',
    description: readDescription(option.description),
    total: totalOf(readTotals(option.totals)) ?? option.total,
  }));
  return { id: readId(raw.id), selectedOptionId: readId(raw.selected_option_id), options, raw };
}

/** The fulfillment methods of a checkout, whether in a reply or in a request. */
export function readMethods(checkout: unknown): FulfillmentMethod[] {
  return objectsIn(asObject(asObject(checkout).fulfillment).methods).map((raw) => {
    const destinations = objectsIn(raw.destinations);
    const selectedDestination = destinations.find(({ id }) => id && isSame(id, raw.selected_destination_id));
    const groups = objectsIn(raw.groups).map(readGroup);
    return { type: asString(raw.type), destinations, selectedDestination, groups, raw };
  });
}

export function shippingMethod(checkout: unknown): FulfillmentMethod | undefined {
  return readMethods(checkout).find(({ type }) => type === 'shipping');
}

/** None is selected, or the store has given the only one an id of its own and left ours in the selection. */
export function lacksDestination({ raw, destinations, selectedDestination }: FulfillmentMethod): boolean {
  const isRenamed = destinations.length === 1 && Boolean(destinations[0]?.id) && !selectedDestination;
  return isRenamed || (!raw.selected_destination_id && destinations.length > 0);
}

/** The store has offered destinations or options, and none has been selected. */
export function awaitsSelection(method: FulfillmentMethod): boolean {
  const lacksOption = method.groups.some(({ selectedOptionId, options }) => !selectedOptionId && options.length > 0);
  return lacksOption || lacksDestination(method);
}
