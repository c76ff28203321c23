import { and, asc, count, desc, eq, inArray, isNotNull, lt, lte, type SQL, sql } from 'drizzle-orm';
import type { PageQuery } from '../contract/common.ts';
import type { Database } from './database.ts';
import { afterCursor, type Page, toPage } from './paging.ts';
import { monitorBaselines, monitors } from './schema/monitors.ts';
import { workspaces } from './schema/workspaces.ts';

export type MonitorRow = typeof monitors.$inferSelect;
export type NewMonitorRow = typeof monitors.$inferInsert;
export type MonitorStanding = MonitorRow & { uptime: number | null };

const UPTIME_DAYS = 30;

async function selectStandings(db: Database, where: SQL | undefined, limit: number): Promise<MonitorStanding[]> {
  const uptime = sql<number | null>`(
    select 1.0 * sum(passed) / sum(checks) from monitor_days
    where monitor_id = monitors.id and day > date('now', ${`-${UPTIME_DAYS} days`}))`;
  const rows = await db
    .select({ row: monitors, uptime })
    .from(monitors)
    .where(where)
    .orderBy(desc(monitors.id))
    .limit(limit);
  return rows.map(({ row, uptime }) => ({ ...row, uptime }));
}

export async function listMonitors(db: Database, workspaceId: string, page: PageQuery): Promise<Page<MonitorStanding>> {
  const where = and(eq(monitors.workspaceId, workspaceId), afterCursor(monitors.id, page));
  return toPage(await selectStandings(db, where, page.limit + 1), page);
}

export async function findMonitor(db: Database, workspaceId: string, id: string): Promise<MonitorStanding | undefined> {
  return (await selectStandings(db, and(eq(monitors.id, id), eq(monitors.workspaceId, workspaceId)), 1))[0];
}

export async function findPublicMonitor(db: Database, token: string): Promise<MonitorStanding | undefined> {
  return (await selectStandings(db, eq(monitors.publicToken, token), 1))[0];
}

export function loadMonitor(db: Database, id: string): Promise<MonitorRow | undefined> {
  return db.select().from(monitors).where(eq(monitors.id, id)).get();
}

export function loadWithBaseline(
  db: Database,
  id: string,
): Promise<{ monitor: MonitorRow; snapshot: string | null } | undefined> {
  return db
    .select({ monitor: monitors, snapshot: monitorBaselines.snapshot })
    .from(monitors)
    .leftJoin(monitorBaselines, eq(monitorBaselines.monitorId, monitors.id))
    .where(eq(monitors.id, id))
    .get();
}

export async function countMonitors(db: Database, workspaceId: string): Promise<number> {
  const row = await db.select({ total: count() }).from(monitors).where(eq(monitors.workspaceId, workspaceId)).get();
  return row?.total ?? 0;
}

export function insertMonitor(db: Database, row: NewMonitorRow): Promise<MonitorRow> {
  return db.insert(monitors).values(row).returning().get();
}

/** For the monitors that the operator's settings call for, whose ids are fixed, in a workspace that has no members. */
export async function ensureMonitor(db: Database, row: NewMonitorRow): Promise<void> {
  const workspace = { id: row.workspaceId, name: row.workspaceId, createdAt: row.createdAt };
  await db.batch([
    db.insert(workspaces).values(workspace).onConflictDoNothing(),
    db.insert(monitors).values(row).onConflictDoNothing(),
  ]);
}

export async function updateMonitor(db: Database, id: string, changes: Partial<MonitorRow>): Promise<void> {
  await db.update(monitors).set(changes).where(eq(monitors.id, id));
}

export async function deleteMonitor(db: Database, workspaceId: string, id: string): Promise<boolean> {
  const { meta } = await db.delete(monitors).where(and(eq(monitors.id, id), eq(monitors.workspaceId, workspaceId)));
  return meta.changes > 0;
}

/** One statement, so that two ticks at once never claim the same monitor. */
export function claimDue(
  db: Database,
  claim: { dueBy: string; claimedAt: string; leaseEnd: string; limit: number },
): Promise<{ id: string; checkCount: number }[]> {
  const due = db
    .select({ id: monitors.id })
    .from(monitors)
    .where(and(eq(monitors.paused, false), lte(monitors.dueAt, claim.dueBy)))
    .orderBy(asc(monitors.dueAt))
    .limit(claim.limit);
  return db
    .update(monitors)
    .set({ claimedAt: claim.claimedAt, dueAt: claim.leaseEnd })
    .where(inArray(monitors.id, due))
    .returning({ id: monitors.id, checkCount: monitors.checkCount });
}

export async function releaseClaimsBefore(db: Database, time: string): Promise<void> {
  await db.update(monitors).set({ claimedAt: null, dueAt: time }).where(lt(monitors.claimedAt, time));
}

/** Makes a claimed check due again, unless it has been done meanwhile. */
export async function releaseClaim(db: Database, id: string, checkCount: number, dueAt: string): Promise<void> {
  await db
    .update(monitors)
    .set({ claimedAt: null, dueAt })
    .where(and(eq(monitors.id, id), eq(monitors.checkCount, checkCount), isNotNull(monitors.claimedAt)));
}
