import type { Dealing } from '../kit/merchant.ts';
import { DAY_MS } from '../kit/records.ts';
import type { Variant } from './products.ts';

export function stockOf(variant: Variant, dealing: Dealing): number {
  return variant.stock - soldToday(variant, dealing);
}

export function takeFromStock(variant: Variant, quantity: number, dealing: Dealing): void {
  dealing.storage.put(keyOf(variant, dealing), soldToday(variant, dealing) + quantity);
}

function soldToday(variant: Variant, dealing: Dealing): number {
  return dealing.storage.get<number>(keyOf(variant, dealing)) ?? 0;
}

/** The day is part of the key, so the shelves are full again after midnight UTC. */
function keyOf(variant: Variant, { now }: Dealing): string {
  return `sold/${Math.floor(now() / DAY_MS)}/${variant.id}`;
}
