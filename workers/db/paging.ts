import { lt, type SQL } from 'drizzle-orm';
import type { SQLiteColumn } from 'drizzle-orm/sqlite-core';
import type { PageQuery } from '../contract/common.ts';

export interface Page<Item> {
  items: Item[];
  next: string | null;
}

type NamedPage<Name extends string, Item> = Record<Name, Item[]> & { next: string | null };

/** The condition for one page of a list ordered by its id, newest first. Fetch `limit + 1` rows for `toPage`. */
export function afterCursor(id: SQLiteColumn, { cursor }: PageQuery): SQL | undefined {
  return cursor ? lt(id, cursor) : undefined;
}

export function toPage<Item extends { id: string }>(rows: Item[], { limit }: PageQuery): Page<Item> {
  const items = rows.slice(0, limit);
  return { items, next: rows.length > limit ? (items.at(-1)?.id ?? null) : null };
}

/** A page as the API sends it, with its items under the name of what they are. */
export function named<Name extends string, Item>(name: Name, { items, next }: Page<Item>): NamedPage<Name, Item> {
  return { [name]: items, next } as NamedPage<Name, Item>;
}
