import { and, eq, isNotNull, notExists, or } from 'drizzle-orm';
import type { PageQuery } from '../contract/common.ts';
import type { SessionSummary } from '../contract/sessions.ts';
import type { Database } from './database.ts';
import { type Page, selectPage } from './paging.ts';
import { isTrial } from './runs.ts';
import { runs } from './schema/runs.ts';
import { sessions } from './schema/sessions.ts';

export type SessionListing = typeof sessions.$inferSelect;

export function summariseSession(row: SessionListing): SessionSummary {
  return {
    id: row.id,
    title: row.title,
    merchant: row.merchant,
    merchants: row.merchants ?? (row.merchant ? [row.merchant] : []),
    event_count: row.eventCount,
    failure_count: row.failureCount,
    shared: row.shareToken !== null,
    created_at: row.createdAt,
    last_used_at: row.lastUsedAt,
  };
}

export async function insertSession(db: Database, row: SessionListing): Promise<void> {
  await db.insert(sessions).values(row);
}

/** False when the row has gone, as it does with its workspace. */
export async function updateSession(db: Database, { id, ...changes }: SessionListing): Promise<boolean> {
  const { meta } = await db.update(sessions).set(changes).where(eq(sessions.id, id));
  return meta.changes > 0;
}

export async function deleteSession(db: Database, id: string): Promise<void> {
  await db.delete(sessions).where(eq(sessions.id, id));
}

/** A trial's session is listed only while it is shared, since it then outlasts its evaluation. */
export function listSessions(db: Database, workspaceId: string, page: PageQuery): Promise<Page<SessionSummary>> {
  const trials = db
    .select({ id: runs.id })
    .from(runs)
    .where(and(eq(runs.sessionId, sessions.id), isTrial));
  const listed = and(eq(sessions.workspaceId, workspaceId), or(isNotNull(sessions.shareToken), notExists(trials)));
  return selectPage(db.select().from(sessions), sessions.id, listed, page, summariseSession);
}

/** Of any kind, listed or not. */
export function someSessions(db: Database, workspaceId: string, limit: number): Promise<{ id: string }[]> {
  return db.select({ id: sessions.id }).from(sessions).where(eq(sessions.workspaceId, workspaceId)).limit(limit);
}

export async function findSharedSessionId(db: Database, shareToken: string): Promise<string | undefined> {
  const row = await db.select({ id: sessions.id }).from(sessions).where(eq(sessions.shareToken, shareToken)).get();
  return row?.id;
}
