import { MASK } from '../../http/secrets.ts';
import { asObject, asString, type JsonObject } from '../../json.ts';
import { clip } from '../../text.ts';
import { type LineItem, readResource } from '../../ucp/resource.ts';
import type { Reply } from '../artifacts.ts';

export const BUYER_MEMBERS = ['email', 'first_name', 'last_name', 'phone_number'] as const;

/** Dozens of rules ask for the lines of each reply. */
const linesRead = new WeakMap<JsonObject, readonly LineItem[]>();

export function linesIn(body: unknown): readonly LineItem[] {
  const object = asObject(body);
  const lines = linesRead.get(object) ?? readResource(object).lineItems ?? [];
  linesRead.set(object, lines);
  return lines;
}

/** The line that a JSONPath leads into. */
export function lineIndexIn(path: string | null | undefined): number | undefined {
  const index = /^\$\.line_items\[(\d+)\]/.exec(path ?? '')?.[1];
  return index === undefined ? undefined : Number(index);
}

/** How many there are of each item, over however many lines. */
export function quantitiesOf(lines: readonly LineItem[]): Map<string, number> {
  const quantities = new Map<string, number>();
  for (const { itemId, quantity } of lines)
    quantities.set(itemId ?? '?', (quantities.get(itemId ?? '?') ?? 0) + Number(quantity ?? 1));
  return quantities;
}

/** What is in a basket, in a form to compare and to show: `2 × rose-red, 1 × vase`. */
export function contentsOf(body: unknown): string {
  return (
    [...quantitiesOf(linesIn(body))]
      .map(([id, quantity]) => `${quantity} × ${clip(id, 80)}`)
      .sort()
      .join(', ') || 'nothing'
  );
}

export function isGift({ price, totals }: LineItem): boolean {
  return price?.amount === 0 || totals.some(({ type, amount }) => type === 'total' && amount === 0);
}

/** The buyer of a cart or checkout, or a booking's booker. */
export function buyerIn(body: JsonObject): JsonObject {
  return asObject(body.buyer ?? body.booker);
}

/** A store may change the case of a name, reformat a phone number, or hide part of either. */
export function isSameDetail(member: string, one: unknown, other: unknown): boolean {
  const texts = [one, other].map((value) => asString(value)?.trim().toLowerCase() ?? '');
  if (texts.includes('')) return texts[0] === texts[1];
  if (texts.some((text) => text.includes(MASK) || /[*•]/.test(text))) return true;
  const [left, right] = member === 'phone_number' ? texts.map((text) => text.replace(/\D/g, '').slice(-7)) : texts;
  return left === right;
}

/** The store may know a signed-in buyer, and fill in or replace their details. */
export function maySignIn({ exchange }: Reply): boolean {
  return exchange?.request.headers.authorization !== undefined;
}
