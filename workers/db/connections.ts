import { and, count, eq, lt, ne, or, type SQL, sql } from 'drizzle-orm';
import type { PageQuery } from '../contract/common.ts';
import type { Connection } from '../contract/connections.ts';
import type { Database } from './database.ts';
import { type Page, selectPage } from './paging.ts';
import { connections } from './schema/connections.ts';
import { withRetries } from './transient.ts';

export type ConnectionRow = typeof connections.$inferSelect;
type Key = Pick<ConnectionRow, 'workspaceId' | 'id'>;

function isRow({ workspaceId, id }: Key): SQL | undefined {
  return and(eq(connections.workspaceId, workspaceId), eq(connections.id, id));
}

function finishedIn(workspaceId: string): SQL | undefined {
  return and(eq(connections.workspaceId, workspaceId), ne(connections.status, 'pending'));
}

export function describeConnection({ id, domain, kind, status, details, createdAt }: ConnectionRow): Connection {
  return { id, domain, kind, status, ...details, created_at: createdAt };
}

export function findConnection(db: Database, key: Key): Promise<ConnectionRow | undefined> {
  return db.select().from(connections).where(isRow(key)).get();
}

/** The store's own connections. Failing those, the ones pinned to this host, which is then one of their endpoints. */
export async function connectionsTo(db: Database, workspaceId: string, host: string): Promise<ConnectionRow[]> {
  const isPinned = sql`instr(${connections.details} ->> 'origins', ${`//${host}"`}) > 0`;
  const rows = await db
    .select()
    .from(connections)
    .where(and(finishedIn(workspaceId), isPinned))
    .orderBy(connections.id);
  const domain = rows.some((row) => row.domain === host) ? host : rows.at(-1)?.domain;
  return rows.filter((row) => row.domain === domain);
}

export function listConnections(db: Database, workspaceId: string, page: PageQuery): Promise<Page<Connection>> {
  return selectPage(db.select().from(connections), connections.id, finishedIn(workspaceId), page, describeConnection);
}

/** Drops the workspace's sign-ins that were abandoned before `time`, and counts its connections to other stores. */
export async function countOthers(db: Database, workspaceId: string, domain: string, time: string): Promise<number> {
  const own = eq(connections.workspaceId, workspaceId);
  const [, [counted]] = await db.batch([
    db.delete(connections).where(and(own, eq(connections.status, 'pending'), lt(connections.createdAt, time))),
    db
      .select({ rows: count() })
      .from(connections)
      .where(and(own, ne(connections.domain, domain))),
  ]);
  return counted?.rows ?? 0;
}

/** A finished connection replaces the store's others of its kind. One that is pending replaces only another pending one. */
export async function saveConnection(db: Database, row: ConnectionRow): Promise<void> {
  const sameKind = and(
    eq(connections.domain, row.domain),
    eq(connections.kind, row.kind),
    row.status === 'pending' ? eq(connections.status, 'pending') : undefined,
  );
  await withRetries(() =>
    db.batch([
      db
        .delete(connections)
        .where(and(eq(connections.workspaceId, row.workspaceId), or(eq(connections.id, row.id), sameKind))),
      db.insert(connections).values(row),
    ]),
  );
}

/** Marks the row busy, unless someone else has, or has changed it since it was read. */
export async function claimConnection(db: Database, row: ConnectionRow, now: number, forMs: number): Promise<boolean> {
  const { meta } = await db
    .update(connections)
    .set({ busyUntil: now + forMs })
    .where(and(isRow(row), eq(connections.sealed, row.sealed), lt(connections.busyUntil, now)));
  return meta.changes > 0;
}

export async function releaseConnection(
  db: Database,
  key: Key,
  changes: Partial<Pick<ConnectionRow, 'status' | 'sealed'>>,
): Promise<void> {
  // The store may have retired the old refresh token already, so this is the only copy of the new one.
  await withRetries(() =>
    db
      .update(connections)
      .set({ ...changes, busyUntil: 0 })
      .where(isRow(key)),
  );
}

export function deleteConnection(db: Database, key: Key): Promise<ConnectionRow | undefined> {
  return db.delete(connections).where(isRow(key)).returning().get();
}
