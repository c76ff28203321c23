import { asArray, asObject, type JsonObject, objectsIn } from '../json.ts';
import { fromJson, toJson } from '../json-text.ts';
import { versionHas } from './dialect.ts';
import { type FulfillmentMethod, lacksDestination, readMethods } from './fulfillment.ts';
import { type Action, operationOn, type ResourceKind } from './operations.ts';
import { readId } from './payload.ts';
import { selectedInstrument } from './payment.ts';
import { discountCodes, type Resource } from './resource.ts';

export interface ToolCall {
  tool: string;
  /** In the MCP shape, on either transport. */
  arguments: JsonObject;
}

export interface Line {
  id?: string;
  item: { id: string };
  quantity: number;
}

/** What a caller sets. In an update, what is left out stays as the store holds it, and null takes it away. */
export interface Change {
  lines?: Line[];
  /** The buyer, or a booking's booker. */
  buyer?: JsonObject | null;
  codes?: string[];
  context?: JsonObject;
  /** Sent only in the versions that ask for it. */
  currency?: string | null;
  cartId?: string | null;
  /** Ships every line to this address. */
  address?: JsonObject | null;
  /** Collects every line, at one of the store's locations if it is named. */
  pickup?: { locationId?: string };
  option?: { groupId: string | null; optionId: string };
  /** Selects the first destination and the first option wherever none is selected. */
  selectFirst?: boolean;
  instrument?: JsonObject;
  termId?: string;
  propertyId?: unknown;
  stays?: JsonObject[];
  guests?: JsonObject[];
}

/** A line that the store already holds goes back with the id that the store gave it. */
export function lineFor(itemId: string, quantity: number, held?: Resource): Line {
  const id = held?.lineItems?.find((line) => line.itemId === itemId)?.id;
  return { ...(id && { id }), item: { id: itemId }, quantity };
}

export function linesOf(held: Resource | undefined): Line[] {
  return (held?.lineItems ?? []).flatMap(({ id, itemId, quantity }) =>
    itemId === null ? [] : { ...(id && { id }), item: { id: itemId }, quantity: quantity ?? 1 },
  );
}

/** The members that make a method ship to this address, and no other. */
export function shipTo(version: string, address: JsonObject): JsonObject {
  const type = versionHas(version, 'typedDestinations') ? 'shipping_address' : undefined;
  const destination = { ...(type && { type }), ...address, id: address.id ?? 'dest_1' };
  return { type: 'shipping', destinations: [destination], selected_destination_id: destination.id };
}

function repeatMethod(method: FulfillmentMethod, change: Change): JsonObject {
  const { raw, destinations, groups } = method;
  const { option, selectFirst } = change;
  const first = (offered: unknown): unknown => (selectFirst ? objectsIn(offered)[0]?.id : undefined);
  const selections = groups.map(({ id, raw: group }) => ({
    id: group.id,
    selected_option_id: option?.groupId === id ? option.optionId : group.selected_option_id || first(group.options),
  }));
  return {
    id: raw.id,
    type: raw.type,
    // A store's own locations are selected by id, and never sent back.
    destinations: destinations.length > 0 && (raw.type ?? 'shipping') === 'shipping' ? destinations : undefined,
    selected_destination_id:
      (lacksDestination(method) && first(destinations)) || raw.selected_destination_id || undefined,
    groups: selections.some(({ selected_option_id }) => selected_option_id) ? selections : undefined,
  };
}

function methodsFor(version: string, change: Change, lines: Line[], held?: Resource): JsonObject[] {
  const { address, pickup } = change;
  if (address === null && !pickup) return [];
  const methods = readMethods(held?.raw);
  const lineIds = lines.flatMap(({ id }) => id ?? []);
  const chosen = pickup
    ? { type: 'pickup', selected_destination_id: pickup.locationId }
    : address && shipTo(version, address);
  if (chosen) {
    const same = methods.find(({ type }) => type === chosen.type);
    return [{ ...(same && repeatMethod(same, change)), line_item_ids: held && lineIds, ...chosen }];
  }
  const removed = linesOf(held).flatMap(({ id }) => (id && !lineIds.includes(id) ? id : []));
  return methods.map((method) => ({
    ...repeatMethod(method, change),
    line_item_ids: asArray(method.raw.line_item_ids ?? lineIds).filter((id) => !removed.includes(readId(id) ?? '')),
  }));
}

function paymentFor(version: string, change: Change, held: unknown): JsonObject | undefined {
  // A credential is for completing, and one that a store echoes is not ours to send back.
  const { credential: _, ...selected } = selectedInstrument(held) ?? {};
  const instrument = change.instrument ?? (selected.id ? selected : undefined);
  const selected_term_id = change.termId || asObject(held).selected_term_id || undefined;
  if (!instrument && !selected_term_id) return undefined;
  const selected_instrument_id = versionHas(version, 'flatCard') ? instrument?.id : undefined;
  return { instruments: instrument && [instrument], selected_instrument_id, selected_term_id };
}

function shoppingBody(version: string, change: Change, held?: Resource): JsonObject {
  const lines = change.lines ?? linesOf(held);
  const heldCodes = discountCodes(held?.raw);
  const codes = change.codes ?? (heldCodes.length > 0 ? heldCodes : undefined);
  const methods = methodsFor(version, change, lines, held);
  const isPriced = versionHas(version, 'currencyInRequests');
  const payment = paymentFor(version, change, held?.raw.payment);
  return {
    ...(isPriced && { id: held?.id, currency: change.currency ?? held?.currency ?? 'USD' }),
    cart_id: change.cartId,
    line_items: lines,
    buyer: change.buyer === undefined ? held?.raw.buyer : change.buyer,
    discounts: codes && { codes },
    fulfillment: methods.length > 0 ? { methods } : undefined,
    payment: payment ?? (isPriced ? { instruments: [] } : undefined),
  };
}

/** A stay from a reply, cut down to what a request may hold. */
function stayRequest(stay: JsonObject): JsonObject {
  const { id, stay_dates, occupancy, guest_assignments } = stay;
  const idOnly = (value: unknown): JsonObject | undefined => (value ? { id: asObject(value).id } : undefined);
  const named = { accommodation_type: idOnly(stay.accommodation_type), rate_plan: idOnly(stay.rate_plan) };
  return { id, ...named, stay_dates, occupancy, guest_assignments };
}

function bookingBody(version: string, change: Change, held: JsonObject = {}): JsonObject {
  return {
    property: { id: change.propertyId ?? asObject(held.property).id },
    stays: (change.stays ?? objectsIn(held.stays)).map(stayRequest),
    booker: change.buyer === undefined ? held.booker : change.buyer,
    guests: change.guests ?? held.guests,
    travel_purpose: held.travel_purpose,
    payment: paymentFor(version, change, held.payment),
  };
}

/** The body of a create or, with `held`, of an update. An update replaces everything, so it repeats all that a caller may set. */
export function requestBody(kind: ResourceKind, version: string, change: Change, held?: Resource): JsonObject {
  const own = kind === 'booking' ? bookingBody(version, change, held?.raw) : shoppingBody(version, change, held);
  const body = { ...own, context: change.context ?? held?.raw.context, attribution: held?.raw.attribution };
  // Stores send null for what they lack, but a request's schema wants it absent.
  return fromJson(toJson(body, (_, value) => value ?? undefined));
}

/** A call on a cart, checkout or booking. Without a body it reads or cancels. */
export function callOn(kind: ResourceKind, action: Action, id?: string | null, body?: JsonObject): ToolCall {
  return {
    tool: operationOn(kind, action)?.tool ?? '',
    arguments: { ...(id && { id }), ...(body && { [kind]: body }) },
  };
}

export function createCall(kind: ResourceKind, version: string, contents: Change): ToolCall {
  return callOn(kind, 'create', null, requestBody(kind, version, contents));
}

export function updateCall(kind: ResourceKind, version: string, held: Resource, change: Change): ToolCall {
  return callOn(kind, 'update', held.id, requestBody(kind, version, change, held));
}

/** `payment` is `{ instruments: [cardInstrument(…)] }`, or the caller's own. */
export function completeCall(kind: ResourceKind, held: Resource, payment: JsonObject): ToolCall {
  return callOn(kind, 'complete', held.id, { payment });
}
