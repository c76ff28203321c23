import type { Hold } from '../../contract/holds.ts';
import type { EventOf, TimelineEvent } from '../../contract/timeline.ts';
import { checkoutIn } from '../embedded/checkout-message.ts';
import { asObject, asString, type JsonObject } from '../json.ts';
import { toJson } from '../json-text.ts';
import { readMessages } from '../ucp/messages.ts';
import { operationFor } from '../ucp/operations.ts';
import { readId } from '../ucp/payload.ts';
import { type LineItem, type Resource, readResource } from '../ucp/resource.ts';

type Call = EventOf<'call'>;

/**
 * `unconfirmed`: the last call about it failed, so it may have changed. `gone`: the store says that it has no such thing.
 * `ordered`: a cart whose checkout became an order.
 */
type HeldState = 'open' | 'unconfirmed' | 'expired' | 'gone' | 'closed' | 'ordered';

/** A cart, checkout, booking or offer, as the store last described it. */
export interface Held<Kind extends Hold['kind'] = Hold['kind']> extends Omit<Resource, 'kind' | 'id'> {
  kind: Kind;
  id: string;
  state: HeldState;
  /** The session's own record of it, which the API lists. */
  hold: Hold;
  /** That description as JSON, and the event that brought it. */
  payload: unknown;
  seq: number;
  /** The last call that the store answered with it. */
  call: Call;
  /** A call since then has an unknown outcome, so it may have been paid. */
  unsettled: boolean;
  /** For a checkout made from a cart: which one, and what the cart held when the checkout last took its contents. */
  from?: { cartId: string; contents: string };
  /** For a checkout: its cart has changed since. */
  behindCart?: boolean;
  /** For an `ordered` cart: what was added too late to be in the order. */
  leftOut?: LineItem[];
}

export function isOpen(held: Held | undefined): boolean {
  return held?.state === 'open' || held?.state === 'unconfirmed';
}

function quantities({ lineItems }: Pick<Resource, 'lineItems'>): Map<string | null, number> {
  const counted = new Map<string | null, number>();
  for (const { itemId, quantity } of lineItems ?? []) counted.set(itemId, (counted.get(itemId) ?? 0) + (quantity ?? 1));
  return counted;
}

function itemsOf(resource: Pick<Resource, 'lineItems'>): string {
  return toJson([...quantities(resource)].sort());
}

function contentsOf(resource: Pick<Resource, 'lineItems' | 'currency'>): string {
  return `${resource.currency} ${itemsOf(resource)}`;
}

/** The cart or checkout that a call sent. */
function sentIn({ tool, arguments: args }: Call): JsonObject {
  return asObject(args[operationFor(tool)?.bodyKey ?? ''] ?? args);
}

/** The currency that the last call about it named, if any did. */
export function currencyAskedFor({ call }: Held): string | undefined {
  return asString(asObject(sentIn(call).context).currency)?.toUpperCase();
}

function stateOf(hold: Hold, earlier: Held | undefined, call?: Call): HeldState {
  if (hold.status !== 'stale') return hold.status === 'live' ? 'open' : 'closed';
  if (hold.stale_reason === 'expired') return 'expired';
  const isUnknown =
    (call?.transport === 'rest' && call.failure?.status === 404) ||
    readMessages(call?.payload).some(({ code, path }) => code === 'not_found' && path === null);
  return isUnknown || earlier?.state === 'gone' ? 'gone' : 'unconfirmed';
}

function described(hold: Hold, payload: unknown, seq: number, call: Call): Held {
  const facts = { kind: hold.kind, id: hold.resource_id, state: stateOf(hold, undefined), unsettled: false };
  return { ...readResource(payload), ...facts, hold, payload, seq, call };
}

function afterCall(call: Call, hold: Hold, earlier: Held | undefined): Held {
  const { resource_id: id, currency, totals, line_items, continue_url, expires_at } = hold;
  if (call.ok && readResource(call.payload).id === id) return described(hold, call.payload, call.seq, call);
  if (!earlier || toJson([totals, line_items]) !== toJson([earlier.hold.totals, earlier.hold.line_items])) {
    // The reply was too large to keep, or has a vendor's own shape.
    return described(hold, { id, currency, totals, line_items, continue_url, expires_at }, call.seq, call);
  }
  // A create that failed was about another one.
  if (operationFor(call.tool)?.action === 'create') return { ...earlier, hold };
  const unsettled = earlier.unsettled || call.failure?.code === 'outcome_unknown';
  const state = earlier.state === 'ordered' ? 'ordered' : stateOf(hold, earlier, call);
  return { ...earlier, hold, state, unsettled };
}

/** A store may add a gift or drop what is sold out, so asking for the cart's contents counts as much as having them. */
function originOf(checkout: Held, earlier: Held | undefined, cart: Held | undefined): Held['from'] {
  if (!cart || !isOpen(cart)) return earlier?.from;
  const sent = checkout.seq === checkout.call.seq && checkout.seq !== earlier?.seq ? sentIn(checkout.call) : {};
  const isNamed = !earlier && readId(sent.cart_id) === cart.id;
  const isRelated = !earlier || earlier.from?.cartId === cart.id;
  const hasItems = itemsOf(checkout) === itemsOf(cart) && (!earlier || checkout.currency === cart.currency);
  const wasAsked =
    earlier &&
    itemsOf(readResource(sent)) === itemsOf(cart) &&
    [checkout.currency, currencyAskedFor(checkout)].includes(cart.currency);
  return isNamed || (isRelated && (hasItems || wasAsked))
    ? { cartId: cart.id, contents: contentsOf(cart) }
    : earlier?.from;
}

function isBehind({ from }: Held, cart: Held | undefined): boolean {
  return cart !== undefined && isOpen(cart) && from?.cartId === cart.id && from.contents !== contentsOf(cart);
}

function orderedCart(cart: Held, checkout: Held): Held {
  const ordered = quantities(isBehind(checkout, cart) ? checkout : cart);
  const leftOut = (cart.lineItems ?? []).flatMap((line) => {
    const covered = ordered.get(line.itemId) ?? 0;
    const quantity = (line.quantity ?? 1) - covered;
    ordered.set(line.itemId, Math.max(0, -quantity));
    return quantity > 0 ? { ...line, quantity } : [];
  });
  return { ...cart, state: 'ordered', hold: { ...cart.hold, status: 'closed', stale_reason: null }, leftOut };
}

function afterEvent(event: TimelineEvent, hold: Hold, earlier: Held | undefined): Held | undefined {
  if (event.type === 'call') return afterCall(event, hold, earlier);
  if (!earlier) return undefined;
  if (event.type === 'embedded_message') {
    // The frame's copy says nothing of the platform's terms, such as whether it may be embedded.
    const ucp = asObject(earlier.payload).ucp ?? earlier.raw.ucp;
    return described(hold, { ...earlier.raw, messages: [], ...checkoutIn(event), ucp }, event.seq, earlier.call);
  }
  if (event.type === 'hold' && event.change === 'forgotten') return undefined;
  return { ...earlier, hold, state: earlier.state === 'ordered' ? 'ordered' : stateOf(hold, earlier) };
}

/** What stores are holding after these events. Every screen that shows a cart, a checkout or a booking reads it here. */
export function heldAfter(events: Iterable<TimelineEvent>): Held[] {
  const rows = new Map<string, Held>();
  for (const event of events) {
    const hold = 'hold' in event ? event.hold : undefined;
    if (!hold) continue;
    const [key, cartKey] = [`${hold.merchant} ${hold.kind}`, `${hold.merchant} cart`];
    const before = rows.get(key);
    const earlier = before?.id === hold.resource_id ? before : undefined;
    const held = afterEvent(event, hold, earlier);
    if (!held) {
      rows.delete(key);
      continue;
    }
    rows.set(key, held);
    if (held.kind !== 'checkout') continue;
    const cart = rows.get(cartKey);
    held.from = originOf(held, earlier, cart);
    const isPaidNow = held.status === 'completed' && earlier?.status !== 'completed';
    if (isPaidNow && cart && isOpen(cart) && held.from?.cartId === cart.id) rows.set(cartKey, orderedCart(cart, held));
  }
  return [...rows.values()].map((held) =>
    isOpen(held) && isBehind(held, rows.get(`${held.hold.merchant} cart`)) ? { ...held, behindCart: true } : held,
  );
}

export function findHeld<Kind extends Hold['kind']>(
  held: readonly Held[],
  merchant: string | null | undefined,
  kind: Kind,
): Held<Kind> | undefined {
  return held.find((each): each is Held<Kind> => each.hold.merchant === merchant && each.kind === kind);
}
