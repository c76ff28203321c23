import { asArray, asObject, asString, isObject, type JsonObject, objectsIn } from '../json.ts';
import { isNumber } from '../numbers.ts';
import { type Message, readMessages } from './messages.ts';
import { type Money, readMoney } from './money.ts';
import type { ResourceKind } from './operations.ts';
import { firstText, readId } from './payload.ts';

// As in the API's types, an amount or a quantity that is an `ExactNumber` is called a number.

export interface Total {
  type: string;
  /** As the store sent it. `readMoney` and `formatMoney` take either form. */
  amount: number | string;
  display_text?: string;
}

export interface LineItem {
  id: string | null;
  itemId: string | null;
  title: string | null;
  quantity: number | null;
  price: Money | null;
  imageUrl: string | null;
  totals: Total[];
}

/** A cart, checkout or booking of any version, in one shape. */
export interface Resource {
  kind: ResourceKind | null;
  /** Null for an error outcome, and for the empty id of a rejected update. */
  id: string | null;
  status: string | null;
  currency: string | null;
  totals: Total[];
  /** Null when the store left the items out. A booking's are its stays. */
  lineItems: LineItem[] | null;
  continueUrl: string | null;
  expiresAt: string | null;
  messages: Message[];
  /** The order, or a booking's confirmation. */
  order: { id: string; url: string | null } | null;
  /** The resource as it came, out of any wrapper. */
  raw: JsonObject;
}

const KINDS = ['checkout', 'booking', 'cart'] as const;

function readTotal(type: string, value: unknown, label?: unknown): Total[] {
  const amount = isObject(value) ? value.amount : value;
  if (!isNumber(amount) && typeof amount !== 'string') return [];
  return [{ type, amount: amount as Total['amount'], ...(typeof label === 'string' && { display_text: label }) }];
}

/** Reads the protocol's list, a map of type to amount, or an older storefront's `cost`, in the store's order. */
export function readTotals(totals: unknown): Total[] {
  if (isObject(totals)) {
    const typeOf = (name: string): string => name.replace(/_amount$/, '').replace(/^total_/, '');
    return Object.entries(totals).flatMap(([name, value]) => (readMoney(value) ? readTotal(typeOf(name), value) : []));
  }
  return objectsIn(totals).flatMap((entry) => readTotal(asString(entry.type) ?? '', entry.amount, entry.display_text));
}

/** The amount of the entry of type `total`. */
export function totalOf(totals: readonly Total[]): Total['amount'] | undefined {
  return totals.find(({ type }) => type === 'total')?.amount;
}

/** The discount codes of a cart or checkout, whether in a reply or in a request. */
export function discountCodes(body: unknown): string[] {
  return asArray(asObject(asObject(body).discounts).codes).flatMap((code) => asString(code) ?? []);
}

function readLine(line: JsonObject, currency: string | null): LineItem {
  const item = asObject(line.item ?? line.merchandise ?? line.accommodation_type);
  const titles = [firstText(asObject(item.product), 'title'), firstText(item, 'title', 'name')];
  return {
    id: readId(line.id),
    itemId: readId(item.id ?? line.variant_id),
    title: titles.filter(Boolean).join(': ') || firstText(line, 'title', 'name'),
    quantity: isNumber(line.quantity) ? (line.quantity as number) : null,
    price: readMoney(item.price ?? line.price, currency),
    imageUrl: firstText(item, 'image_url'),
    totals: readTotals(line.totals ?? line.cost),
  };
}

function readOrder(raw: JsonObject): Resource['order'] {
  const order = asObject(raw.order ?? raw.confirmation);
  const id = readId(order.id ?? raw.order_id);
  return id ? { id, url: firstText(order, 'permalink_url') ?? firstText(raw, 'order_permalink_url') } : null;
}

function kindByShape(raw: JsonObject): ResourceKind | null {
  if (Array.isArray(raw.stays) || Array.isArray(raw.room_rates)) return 'booking';
  const isOrder = 'checkout_id' in raw;
  if (isOrder || !Array.isArray(raw.line_items ?? raw.lines)) return null;
  return typeof raw.status === 'string' ? 'checkout' : 'cart';
}

/** Never fails: what the payload lacks is null or empty. `kind` is a guess from the shape; the operation knows better. */
export function readResource(payload: unknown): Resource {
  const outer = asObject(payload);
  const wrapper = 'id' in outer ? undefined : KINDS.find((kind) => isObject(outer[kind]));
  const raw = wrapper ? asObject(outer[wrapper]) : outer;
  const currency = firstText(raw, 'currency') ?? readMoney(asObject(raw.cost).total_amount)?.currency ?? null;
  const lines = raw.line_items ?? raw.lines ?? raw.stays ?? raw.room_rates;
  return {
    kind: wrapper ?? kindByShape(raw),
    id: readId(raw.id),
    status: firstText(raw, 'status'),
    currency,
    totals: readTotals(raw.totals ?? raw.cost),
    lineItems: Array.isArray(lines) ? objectsIn(lines).map((line) => readLine(line, currency)) : null,
    continueUrl: firstText(raw, 'continue_url', 'checkout_url') ?? firstText(asObject(raw.links), 'continue_url'),
    expiresAt: firstText(raw, 'expires_at'),
    messages: [...readMessages(raw), ...(wrapper ? readMessages(outer) : [])],
    order: readOrder(raw),
    raw,
  };
}

/** Nothing more can be done with it. */
export function isTerminal(status: string | null): boolean {
  return status === 'completed' || status === 'canceled' || status === 'cancelled';
}
