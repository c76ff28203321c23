import { isInteger } from '../numbers.ts';

export function isDiscount({ type }: { type?: unknown }): boolean {
  return type === 'discount' || type === 'items_discount';
}

/** What the entries other than `total` come to. A discount counts against it, whichever sign its version gives it. */
export function sumOfParts(entries: readonly { type?: unknown; amount: number }[]): number {
  return entries
    .filter(({ type }) => type !== 'total')
    .reduce((sum, part) => sum + (isDiscount(part) ? -Math.abs(part.amount) : part.amount), 0);
}

/** The specification forbids a platform to complete such a checkout unattended. False when it cannot be added up. */
export function hasWrongSum({ totals }: { totals: readonly { type?: unknown; amount?: unknown }[] }): boolean {
  const entries = totals.flatMap(({ type, amount }) => (isInteger(amount) ? { type, amount: Number(amount) } : []));
  const total = entries.find(({ type }) => type === 'total');
  const canBeAdded = entries.length === totals.length && entries.some(({ type }) => type === 'subtotal');
  if (!canBeAdded || total === undefined) return false;
  // Past 2^53 a sum of doubles is itself a little off, which is no fault of the store's.
  const slack = Number.isSafeInteger(total.amount) ? 0 : Math.abs(total.amount) * Number.EPSILON * entries.length;
  return Math.abs(sumOfParts(entries) - total.amount) > slack;
}
