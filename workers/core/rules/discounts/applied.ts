import { asObject, asString, type JsonObject, objectsIn } from '../../json.ts';
import { isInteger } from '../../numbers.ts';
import type { Fixtures } from '../../scenarios/scenario.ts';
import { DISCOUNT } from '../../ucp/capabilities.ts';
import type { Artifacts, Reply } from '../artifacts.ts';
import { lineIndexIn } from '../checkout/contents.ts';
import { statesOf } from '../checkout/history.ts';

export interface Applied {
  /** As `spelling` gives it. */
  code: string | undefined;
  /** Whichever sign it came with. Not a number if it is not in whole minor units. */
  amount: number;
  allocations: { path: string; line: number | undefined; amount: number }[];
  raw: JsonObject;
}

/** The built-in flower shop's own code needs no telling. */
export function codesToTry({ options, store, has }: Fixtures): string[] {
  if (!has(DISCOUNT)) return [];
  const isBuiltIn = /(^|\.)flower-shop\.local$/.test(store.merchant);
  return options.discountCodes.length === 0 && isBuiltIn ? ['WELCOME10'] : [...options.discountCodes];
}

/** One form for all the ways to type a code. */
export function spelling(code: string): string {
  return code.trim().toUpperCase();
}

function sizeOf({ amount }: { amount?: unknown }): number {
  return isInteger(amount) ? Math.abs(Number(amount)) : Number.NaN;
}

export function sizeOfAll(entries: readonly { amount?: unknown }[]): number {
  return entries.reduce<number>((sum, entry) => sum + sizeOf(entry), 0);
}

export function appliedIn(body: JsonObject | undefined): Applied[] {
  return objectsIn(asObject(body?.discounts).applied).map((raw) => ({
    code: spelling(asString(raw.code) ?? '') || undefined,
    amount: sizeOf(raw),
    allocations: objectsIn(raw.allocations).map((allocation) => {
      const path = asString(allocation.path) ?? '';
      return { path, line: lineIndexIn(path), amount: sizeOf(allocation) };
    }),
    raw,
  }));
}

/** What a code takes off. Undefined when it is not applied. */
export function worthOf(code: string | undefined, body: JsonObject | undefined): number | undefined {
  const entries = appliedIn(body).filter((each) => code !== undefined && each.code === spelling(code));
  return entries.length > 0 ? sizeOfAll(entries) : undefined;
}

/** The carts and checkouts that the extension is active on. */
export function discountable(audit: Artifacts): Reply[] {
  return statesOf(audit, 'cart', 'checkout').filter(({ variation }) => variation !== 'other_profile');
}
