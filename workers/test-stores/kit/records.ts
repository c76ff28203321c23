import { Rejection } from './errors.ts';
import type { Dealing } from './merchant.ts';

export interface Total {
  type: string;
  display_text: string;
  amount: number;
}

export const HOUR_MS = 3_600_000;
export const DAY_MS = 24 * HOUR_MS;

/** Unguessable, since knowing an id is all it takes to read a cart or checkout. */
export function newId(prefix: string): string {
  return `${prefix}_${crypto.randomUUID().replaceAll('-', '').slice(-16)}`;
}

export function load<T>(kind: string, id: string, { storage }: Dealing): T {
  const record = storage.get<T>(`${kind}/${id}`);
  if (record === undefined) throw notFound(kind);
  return record;
}

export function save(kind: string, record: { id: string }, { storage }: Dealing): void {
  storage.put(`${kind}/${record.id}`, record);
}

export function notFound(kind: string): Rejection {
  return new Rejection('not_found', `There is no ${kind} with this id. It may have expired.`);
}

export function sum(amounts: number[]): number {
  return amounts.reduce((total, amount) => total + amount, 0);
}

/** The parts, followed by their total. */
export function totalled(parts: Total[]): Total[] {
  return [...parts, { type: 'total', display_text: 'Total', amount: sum(parts.map(({ amount }) => amount)) }];
}

export function totalOf(totals: Total[]): number {
  return totals.find(({ type }) => type === 'total')?.amount ?? 0;
}

export function timestamp(ms: number): string {
  return new Date(ms).toISOString();
}

export function isEmail(text: string | undefined): boolean {
  return text !== undefined && /^[^\s@]+@[^\s@.]+(\.[^\s@.]+)+$/.test(text);
}

export function policyLinks({ pagesUrl }: Dealing): { type: string; title: string; url: string }[] {
  return [
    { type: 'privacy_policy', title: 'Privacy', url: `${pagesUrl}/policies/privacy` },
    { type: 'terms_of_service', title: 'Terms', url: `${pagesUrl}/policies/terms` },
    { type: 'refund_policy', title: 'Refunds', url: `${pagesUrl}/policies/refunds` },
  ];
}
