import { and, asc, eq, getTableColumns, inArray, isNotNull, lt, lte, sql } from 'drizzle-orm';
import type { PageQuery } from '../contract/common.ts';
import type { Database } from './database.ts';
import { type Page, selectPage } from './paging.ts';
import { monitorBaselines, monitors } from './schema/monitors.ts';
import { workspaces } from './schema/workspaces.ts';

export type MonitorRow = typeof monitors.$inferSelect;
export type NewMonitorRow = typeof monitors.$inferInsert;
export type MonitorWithUptime = MonitorRow & { uptime: number | null };

const UPTIME_DAYS = 30;

const withUptime = {
  ...getTableColumns(monitors),
  uptime: sql<number | null>`(
    select 1.0 * sum(passed) / sum(checks) from monitor_days
    where monitor_id = monitors.id and day > date('now', ${`-${UPTIME_DAYS} days`}))`,
};

export function listMonitors(db: Database, workspaceId: string, page: PageQuery): Promise<Page<MonitorWithUptime>> {
  const own = eq(monitors.workspaceId, workspaceId);
  return selectPage(db.select(withUptime).from(monitors), monitors.id, own, page, (row) => row);
}

export function findMonitor(db: Database, workspaceId: string, id: string): Promise<MonitorWithUptime | undefined> {
  const own = and(eq(monitors.id, id), eq(monitors.workspaceId, workspaceId));
  return db.select(withUptime).from(monitors).where(own).get();
}

export function findPublicMonitor(db: Database, token: string): Promise<MonitorWithUptime | undefined> {
  return db.select(withUptime).from(monitors).where(eq(monitors.publicToken, token)).get();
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
  return db.$count(monitors, eq(monitors.workspaceId, workspaceId));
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
