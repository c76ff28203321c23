import { and, asc, eq, lte, type SQL } from 'drizzle-orm';
import type { PageQuery } from '../contract/common.ts';
import type { Alert, AlertList } from '../contract/monitors.ts';
import type { Database } from './database.ts';
import { named, selectPage } from './paging.ts';
import { monitorAlerts } from './schema/monitors.ts';

export type AlertRow = typeof monitorAlerts.$inferSelect;

const SWEPT_AT_ONCE = 1000;

export function describeAlert({ id, payload, delivery, attempts, nextAttemptAt }: AlertRow): Alert {
  return { id, payload, delivery, attempts, next_attempt_at: nextAttemptAt };
}

export async function insertAlert(db: Database, row: AlertRow): Promise<void> {
  await db.insert(monitorAlerts).values(row);
}

export async function listAlerts(db: Database, monitorId: string, page: PageQuery): Promise<AlertList> {
  const own = eq(monitorAlerts.monitorId, monitorId);
  return named('alerts', await selectPage(db.select().from(monitorAlerts), monitorAlerts.id, own, page, describeAlert));
}

function waitingAt(monitorId: string): SQL | undefined {
  return and(eq(monitorAlerts.monitorId, monitorId), eq(monitorAlerts.delivery, 'pending'));
}

/** Oldest first. */
export function waitingAlerts(db: Database, monitorId: string): Promise<AlertRow[]> {
  return db.select().from(monitorAlerts).where(waitingAt(monitorId)).orderBy(asc(monitorAlerts.id)).limit(100);
}

/** While one alert waits to be tried again, those behind it wait as long. */
export async function saveAttempt(
  db: Database,
  { id, monitorId, delivery, attempts, nextAttemptAt }: AlertRow,
): Promise<void> {
  await db.batch([
    db.update(monitorAlerts).set({ delivery, attempts, nextAttemptAt }).where(eq(monitorAlerts.id, id)),
    ...(nextAttemptAt ? [db.update(monitorAlerts).set({ nextAttemptAt }).where(waitingAt(monitorId))] : []),
  ]);
}

export async function monitorsWithDueAlerts(db: Database, dueBy: string): Promise<string[]> {
  const rows = await db
    .select({ monitorId: monitorAlerts.monitorId })
    .from(monitorAlerts)
    .where(lte(monitorAlerts.nextAttemptAt, dueBy))
    .orderBy(asc(monitorAlerts.nextAttemptAt))
    .limit(SWEPT_AT_ONCE);
  return [...new Set(rows.map((row) => row.monitorId))];
}
