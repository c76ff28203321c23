import { asObject, asString, type JsonObject, objectsIn } from '../json.ts';
import { toJson } from '../json-text.ts';
import { readMethods, shippingMethod } from '../ucp/fulfillment.ts';
import { formatMoney } from '../ucp/money.ts';
import { type Resource, totalOf } from '../ucp/resource.ts';
import type { Choice, ShoppingTask } from './journey.ts';

// What a store may change behind the buyer's back, besides the items.

function plain(value: unknown): string {
  return (asString(value) ?? '').toUpperCase().replace(/[^\p{L}\d]/gu, '');
}

/** Stores tidy an address and lengthen its postal code, so only another place counts. */
export function movedDelivery({ raw }: Resource, given: JsonObject | undefined): string | undefined {
  const shown = shippingMethod(raw)?.selectedDestination;
  if (!given || !shown) return undefined;
  const [ours, theirs] = [plain(given.postal_code), plain(shown.postal_code)];
  const country = plain(shown.address_country);
  const [number, otherNumber] = [given, shown].map(({ street_address }) => /\d+/.exec(`${street_address}`)?.[0]);
  const isMoved =
    !(ours.startsWith(theirs) || theirs.startsWith(ours)) ||
    (country.length === 2 && country !== plain(given.address_country)) ||
    (number && otherNumber && number !== otherNumber);
  return isMoved ? 'The store has changed the shipping address.' : undefined;
}

export function onlyPickup({ raw }: Resource): string | undefined {
  const types = readMethods(raw).map(({ type }) => type);
  return types.includes('pickup') && !types.includes('shipping')
    ? 'The checkout is for pickup, not for your address.'
    : undefined;
}

export function raisedPrice({ lineItems }: Resource, { id, price }: Choice): string | undefined {
  const charged = lineItems?.find(({ itemId }) => itemId === id)?.price;
  if (!price || !charged || charged.currency !== price.currency || charged.amount <= price.amount) return undefined;
  return `The catalog said ${formatMoney(price)}, and the checkout says ${formatMoney(charged)}.`;
}

/** What a booking leaves out is no change. */
export function changedStay({ raw }: Resource, dates: ShoppingTask['stay'], adults: number): string | undefined {
  const stays = objectsIn(raw.stays);
  const isChanged = stays.some(({ stay_dates, occupancy }) => {
    const isMoved = Object.entries(dates).some(
      ([name, day]) => asString(asObject(stay_dates)[name])?.startsWith(day) === false,
    );
    return isMoved || Number(asObject(occupancy).adults ?? adults) !== adults;
  });
  return isChanged || stays.length > 1 ? 'The store has changed the dates or the guests, or added a stay.' : undefined;
}

/** The same things at the same total. */
export function isSameDeal(one: Resource, other: Resource): boolean {
  const termsOf = ({ lineItems, totals, currency }: Resource): string =>
    toJson([lineItems?.map(({ itemId, quantity }) => [itemId, quantity]), totalOf(totals), currency]);
  return termsOf(one) === termsOf(other);
}
