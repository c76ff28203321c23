import type { JsonObject } from '../../json.ts';
import { lacksCheckout } from '../../scenarios/basket.ts';
import type { Fixtures } from '../../scenarios/scenario.ts';
import { formatValue } from '../../text.ts';
import { FULFILLMENT } from '../../ucp/capabilities.ts';
import { type FulfillmentGroup, readMethods } from '../../ucp/fulfillment.ts';
import type { Resource } from '../../ucp/resource.ts';

// What a checkout says about its delivery.

/** A real place that hardly any store ships to. One that does is not wrong. */
export const REMOTE_ADDRESS: JsonObject = {
  first_name: 'Test',
  last_name: 'Buyer',
  street_address: '1 Example Street',
  address_locality: 'Adamstown',
  address_region: 'Pitcairn',
  postal_code: 'PCRN 1ZZ',
  address_country: 'PN',
};

export function lacksDelivery(known: Fixtures): string | false {
  if (!known.has(FULFILLMENT)) return 'The store has no fulfillment capability.';
  return (
    lacksCheckout(known) || (readMethods(known.session?.last.raw).length === 0 && 'No checkout had a shipping method.')
  );
}

export function groupsOf(checkout: unknown): FulfillmentGroup[] {
  return readMethods(checkout).flatMap(({ groups }) => groups);
}

/** The address that a request or a reply ships to. */
export function addressIn(checkout: unknown): JsonObject | undefined {
  const method = readMethods(checkout).find(({ type = 'shipping' }) => type === 'shipping');
  const isLone = method?.destinations.length === 1 && !method.raw.selected_destination_id;
  const address = isLone ? method.destinations[0] : method?.selectedDestination;
  return address?.postal_code ? address : undefined;
}

/** Stores may tidy an address, so only what says where it is counts: the start of the postal code. */
export function placeOf(checkout: unknown): string | undefined {
  const address = addressIn(checkout);
  const postalCode = formatValue(address?.postal_code).replace(/\W/g, '').slice(0, 3);
  return address && postalCode.toUpperCase();
}

export function saysUndeliverable({ messages }: Resource): boolean {
  return messages.some(
    ({ type, code }) => type !== 'info' && /undeliverable|no_delivery|not_?(deliver|ship)/.test(code ?? ''),
  );
}

export function asksForPickup(sent: unknown): boolean {
  return readMethods(sent).some(({ type }) => type === 'pickup');
}

/** Asking for an address, as if no method had been sent, does not say what became of it. */
export function dropsPickup(sent: unknown, { raw, id, messages }: Resource): boolean {
  const isExplained = messages.some(({ code, path, content }) => {
    const isAboutMethod =
      /fulfil|method|deliver|shipping/i.test(`${code} ${path}`) && !/missing|required/.test(code ?? '');
    return isAboutMethod || /pick.?up|collect|only/i.test(`${code} ${content}`);
  });
  return id !== null && asksForPickup(sent) && !asksForPickup(raw) && !isExplained;
}
