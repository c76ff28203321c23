import { type Database, openDatabase } from '../db/database.ts';
import { deleteExpiredRows } from '../db/retention.ts';
import { deleteWorkspaceRow, expiredWorkspaceIds } from '../db/workspaces.ts';
import type { Bindings } from '../runtime/bindings.ts';

const WORKSPACES_PER_TICK = 20;

export async function purgeWorkspace(_env: Bindings, db: Database, id: string): Promise<void> {
  await deleteWorkspaceRow(db, id);
}

/** Run by the cron: removes what is past its time, a bounded amount at each tick. */
export async function enforceRetention(env: Bindings, now: Date): Promise<void> {
  const db = openDatabase(env.DB);
  await deleteExpiredRows(db, now);
  for (const id of await expiredWorkspaceIds(db, now.toISOString(), WORKSPACES_PER_TICK))
    await purgeWorkspace(env, db, id);
}
