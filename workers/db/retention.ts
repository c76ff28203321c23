import { eq, inArray, lte, type SQL, sql } from 'drizzle-orm';
import type { SQLiteTable } from 'drizzle-orm/sqlite-core';
import { RETENTION_MS } from '../core/limits.ts';
import type { Database } from './database.ts';
import { monitorResults, monitors } from './schema/monitors.ts';
import { signIns, verifications } from './schema/people.ts';
import { resultBodies, results } from './schema/results.ts';
import { invitations } from './schema/workspaces.ts';

/** D1 runs one query at a time, so a long delete would hold up every caller. */
const BATCH_ROWS = 1000;
const MAX_BATCHES = 20;

/** Deletes matching rows a batch at a time. False when some may be left for the next tick. */
async function deleteInBatches(db: Database, table: SQLiteTable, condition: SQL): Promise<boolean> {
  const rowid = sql`rowid`;
  for (let batch = 0; batch < MAX_BATCHES; batch++) {
    const { meta } = await db
      .delete(table)
      .where(inArray(rowid, db.select({ rowid }).from(table).where(condition).limit(BATCH_ROWS)));
    if (meta.changes < BATCH_ROWS) return true;
  }
  return false;
}

/** A workspace can have a million of these, and one cascade over them would outlast D1's 30 s. True once all are gone. */
export async function deleteHistoryOf(db: Database, workspaceId: string): Promise<boolean> {
  const ownMonitors = db.select({ id: monitors.id }).from(monitors).where(eq(monitors.workspaceId, workspaceId));
  return (
    (await deleteInBatches(db, monitorResults, inArray(monitorResults.monitorId, ownMonitors))) &&
    (await deleteInBatches(db, results, eq(results.workspaceId, workspaceId))) &&
    deleteInBatches(db, resultBodies, eq(resultBodies.workspaceId, workspaceId))
  );
}

export async function deleteExpiredRows(db: Database, now: Date): Promise<void> {
  const cutoff = new Date(now.getTime() - RETENTION_MS).toISOString();
  await deleteInBatches(db, results, lte(results.createdAt, cutoff));
  await deleteInBatches(db, resultBodies, lte(resultBodies.usedAt, cutoff));
  await deleteInBatches(db, invitations, lte(invitations.expiresAt, now.toISOString()));
  await deleteInBatches(db, signIns, lte(signIns.expiresAt, now));
  await deleteInBatches(db, verifications, lte(verifications.expiresAt, now));
}
