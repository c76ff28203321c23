import { and, desc, lt, type SQL } from 'drizzle-orm';
import type { SQLiteColumn } from 'drizzle-orm/sqlite-core';
import type { PageQuery } from '../contract/common.ts';

export interface Page<Item> {
  items: Item[];
  next: string | null;
}

type NamedPage<Name extends string, Item> = Record<Name, Item[]> & { next: string | null };

interface Select<Row> {
  where(condition: SQL | undefined): { orderBy(order: SQL): { limit(rows: number): PromiseLike<Row[]> } };
}

/** One page of the matching rows, newest first, since ids sort by age. */
export async function selectPage<Row, Item extends { id: string }>(
  select: Select<Row>,
  id: SQLiteColumn,
  where: SQL | undefined,
  page: PageQuery,
  describe: (row: Row) => Item,
): Promise<Page<Item>> {
  const after = page.cursor ? lt(id, page.cursor) : undefined;
  const rows = await select
    .where(and(where, after))
    .orderBy(desc(id))
    .limit(page.limit + 1);
  return toPage(rows.map(describe), page);
}

/** Give it up to `limit + 1` rows. */
export function toPage<Item extends { id: string }>(rows: Item[], { limit }: PageQuery): Page<Item> {
  const items = rows.slice(0, limit);
  return { items, next: rows.length > limit ? (items.at(-1)?.id ?? null) : null };
}

/** A page as the API sends it, with its items under the name of what they are. */
export function named<Name extends string, Item>(name: Name, { items, next }: Page<Item>): NamedPage<Name, Item> {
  return { [name]: items, next } as NamedPage<Name, Item>;
}
