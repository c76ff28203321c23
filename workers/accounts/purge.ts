import { RequestError } from '../core/request-error.ts';
import { listAudits } from '../db/audits.ts';
import { type Database, openDatabase } from '../db/database.ts';
import { listEvaluations } from '../db/evals.ts';
import { deleteExpiredRows, deleteHistoryOf } from '../db/retention.ts';
import { someSessions } from '../db/sessions.ts';
import { deleteWorkspaceRow, expiredWorkspaceIds } from '../db/workspaces.ts';
import type { Bindings } from '../runtime/bindings.ts';
import { workspaceCaller } from '../runtime/caller.ts';
import { jobObject } from '../runtime/jobs.ts';
import { sessionObject } from '../runtime/sessions.ts';
import { visitorIdOf } from '../runtime/test-stores.ts';

const WORKSPACES_PER_TICK = 20;
const OBJECTS_PER_ROUND = 100;

function ignoreGone(error: unknown): void {
  if (!(error instanceof RequestError)) throw error;
}

/**
 * Removes a closed or expired workspace. Its rows are the only index of its Durable Objects, so they go last, and a
 * workspace with more objects or rows than one round takes is finished by the cron.
 */
export async function purgeWorkspace(env: Bindings, db: Database, id: string): Promise<void> {
  const caller = workspaceCaller(id);
  // First, since one that is running makes sessions.
  const evaluations = await listEvaluations(db, id, { limit: OBJECTS_PER_ROUND });
  await Promise.all(
    evaluations.items.map(({ id }) => jobObject(env, { kind: 'evaluation', id, caller }).remove().catch(ignoreGone)),
  );
  const sessions = await someSessions(db, id, OBJECTS_PER_ROUND);
  await Promise.all(sessions.map((session) => sessionObject({ env, caller }, session.id).remove().catch(ignoreGone)));
  const audits = await listAudits(db, id, { limit: OBJECTS_PER_ROUND });
  await Promise.all(
    audits.items.map(({ id }) => jobObject(env, { kind: 'audit', id, caller }).remove().catch(ignoreGone)),
  );
  if (evaluations.next || sessions.length === OBJECTS_PER_ROUND || audits.next || !(await deleteHistoryOf(db, id)))
    return;
  await Promise.all([env.TEST_STORES.get(visitorIdOf(env, caller)).clear(), env.USAGE.getByName(caller.meter).clear()]);
  await deleteWorkspaceRow(db, id);
}

/** Run by the cron: removes what is past its time, a bounded amount at each tick. */
export async function enforceRetention(env: Bindings, now: Date): Promise<void> {
  const db = openDatabase(env.DB);
  await deleteExpiredRows(db, now);
  for (const id of await expiredWorkspaceIds(db, now.toISOString(), WORKSPACES_PER_TICK))
    await purgeWorkspace(env, db, id);
}
