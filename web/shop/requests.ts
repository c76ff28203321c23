import { asArray, asObject, asString, isSame, type JsonObject, objectsIn } from '../../workers/core/json.ts';
import { isJanuary } from '../../workers/core/ucp/dialect.ts';
import type { Resource } from '../../workers/core/ucp/resource.ts';
import type { Journey } from './journey.ts';

export interface WantedLine {
  id?: string;
  item: { id: string };
  quantity: number;
}

export function linesOf({ lineItems }: Resource): WantedLine[] {
  return (lineItems ?? []).map(({ id, itemId, quantity }) => ({
    id: id ?? undefined,
    item: { id: itemId ?? '' },
    quantity: quantity ?? 1,
  }));
}

export function withLine(lines: WantedLine[], added: WantedLine): WantedLine[] {
  const same = lines.find(({ item }) => item.id === added.item.id);
  return same
    ? lines.map((line) => (line === same ? { ...line, quantity: line.quantity + added.quantity } : line))
    : [...lines, added];
}

export function codesOf({ raw }: Resource): string[] {
  return asArray(asObject(raw.discounts).codes).flatMap((code) => asString(code) ?? []);
}

/** An update replaces everything, so this is all that the store must be told again. */
export function unchanged(resource: Resource): JsonObject {
  const { buyer, context, discounts } = resource.raw;
  return {
    line_items: linesOf(resource),
    buyer,
    context,
    discounts: discounts ? { codes: codesOf(resource) } : undefined,
  };
}

export function isActive({ store }: Journey, capability: string): boolean {
  return store.discovery?.capabilities.some(({ name, status }) => name === capability && status === 'active') ?? false;
}

/** January's versions want a currency and a payment object in every checkout request. */
export function wantsCurrency({ store }: Journey): boolean {
  const version = store.discovery?.negotiation?.version;
  return typeof version === 'string' && isJanuary(version);
}

export function checkoutBody(journey: Journey, currency: string | null, body: JsonObject): JsonObject {
  return wantsCurrency(journey) ? { currency, payment: { instruments: [] }, ...body } : body;
}

export function methodOf({ raw }: Resource): JsonObject {
  const methods = objectsIn(asObject(raw.fulfillment).methods);
  return methods.find(({ type }) => type === 'shipping') ?? {};
}

export function destinationOf(checkout: Resource): JsonObject {
  const { destinations, selected_destination_id } = methodOf(checkout);
  const listed = objectsIn(destinations);
  return listed.find(({ id }) => isSame(id, selected_destination_id)) ?? listed[0] ?? {};
}

/** `chosen` is a new choice of option for one group; the other groups keep theirs. */
export function fulfillmentFor(
  checkout: Resource,
  address: JsonObject,
  chosen?: { group: unknown; option: string },
): JsonObject {
  const method = methodOf(checkout);
  const id = asString(destinationOf(checkout).id) ?? 'address_1';
  const groups = objectsIn(method.groups).map((group) => ({
    id: group.id,
    selected_option_id: chosen && isSame(chosen.group, group.id) ? chosen.option : group.selected_option_id,
  }));
  const wanted = {
    id: method.id,
    type: 'shipping',
    line_item_ids: linesOf(checkout).flatMap((line) => line.id ?? []),
    destinations: [{ id, ...address }],
    selected_destination_id: id,
    groups: groups.length > 0 ? groups : undefined,
  };
  return { methods: [wanted] };
}
