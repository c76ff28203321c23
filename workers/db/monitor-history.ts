import { and, asc, desc, eq, getTableColumns, gt, lt, ne, sql } from 'drizzle-orm';
import type { BatchItem } from 'drizzle-orm/batch';
import type { SQLiteColumn, SQLiteTable } from 'drizzle-orm/sqlite-core';
import type { CheckReport, MonitorDay, MonitorResult, MonitorResultList, ResultsQuery } from '../contract/monitors.ts';
import { limits } from '../core/limits.ts';
import { DAY_MS } from '../core/time.ts';
import type { Database } from './database.ts';
import type { AlertRow } from './monitor-alerts.ts';
import type { MonitorRow } from './monitors.ts';
import { named, toPage } from './paging.ts';
import {
  monitorAlerts,
  monitorBaselines,
  monitorDays,
  monitorProfiles,
  monitorResults,
  monitors,
} from './schema/monitors.ts';

export type ResultRow = typeof monitorResults.$inferSelect;

const DAYS_KEPT = 400;
const PRUNED_AT_ONCE = 1000;

export interface CheckRecord {
  /** The store that was checked. */
  domain: string;
  result: ResultRow;
  monitor: Partial<MonitorRow>;
  alerts: AlertRow[];
  /** Each is given only when it differs from the one stored. */
  snapshot?: string;
  profile?: { hash: string; body: string; replaces: string | null };
}

function profileWrites(
  db: Database,
  { monitorId, checkedAt }: ResultRow,
  profile: CheckRecord['profile'],
): BatchItem<'sqlite'>[] {
  if (!profile) return [];
  const replaced = and(eq(monitorProfiles.monitorId, monitorId), eq(monitorProfiles.hash, profile.replaces ?? ''));
  return [
    db.update(monitorProfiles).set({ replacedAt: checkedAt }).where(replaced),
    db
      .insert(monitorProfiles)
      .values({ monitorId, hash: profile.hash, body: profile.body })
      .onConflictDoUpdate({ target: [monitorProfiles.monitorId, monitorProfiles.hash], set: { replacedAt: null } }),
  ];
}

function addToDay(db: Database, { monitorId, checkedAt, ok, latencyMs }: ResultRow): BatchItem<'sqlite'> {
  return db
    .insert(monitorDays)
    .values({
      monitorId,
      day: checkedAt.slice(0, 10),
      checks: 1,
      passed: Number(ok),
      totalLatencyMs: ok ? latencyMs : 0,
    })
    .onConflictDoUpdate({
      target: [monitorDays.monitorId, monitorDays.day],
      set: {
        checks: sql`checks + 1`,
        passed: sql`passed + excluded.passed`,
        totalLatencyMs: sql`total_latency_ms + excluded.total_latency_ms`,
      },
    });
}

/** Writes everything that a check found, or nothing: it throws if that check is recorded, or the store was changed. */
export async function recordCheck(
  db: Database,
  { domain, result, monitor, alerts, snapshot, profile }: CheckRecord,
): Promise<void> {
  const { monitorId } = result;
  const baseline = (text: string): BatchItem<'sqlite'> =>
    db
      .insert(monitorBaselines)
      .values({ monitorId, snapshot: text })
      .onConflictDoUpdate({ target: monitorBaselines.monitorId, set: { snapshot: sql`excluded.snapshot` } });
  const unchanged = and(
    eq(monitors.id, monitorId),
    eq(monitors.domain, domain),
    eq(monitors.checkCount, result.seq - 1),
  );
  await db.batch([
    // Otherwise the id is null, which fails the batch.
    db.insert(monitorResults).values({ ...result, monitorId: sql`(select id from ${monitors} where ${unchanged})` }),
    db.update(monitors).set(monitor).where(eq(monitors.id, monitorId)),
    addToDay(db, result),
    ...(snapshot ? [baseline(snapshot)] : []),
    ...profileWrites(db, result, profile),
    ...alerts.map((alert) => db.insert(monitorAlerts).values(alert)),
  ]);
}

/** Changes a monitor, and forgets all that it knew of its store. An alert that is waiting is still sent. */
export async function restartMonitor(db: Database, id: string, changes: Partial<MonitorRow>): Promise<void> {
  const fresh: Partial<MonitorRow> = { state: 'pending', failure: null, recent: [], profileHash: null, checkCount: 0 };
  await db.batch([
    db
      .update(monitors)
      .set({ ...changes, ...fresh })
      .where(eq(monitors.id, id)),
    db.delete(monitorAlerts).where(and(eq(monitorAlerts.monitorId, id), ne(monitorAlerts.delivery, 'pending'))),
    ...[monitorResults, monitorDays, monitorProfiles, monitorBaselines].map((table) =>
      db.delete(table).where(eq(table.monitorId, id)),
    ),
  ]);
}

export function describeResult(row: Omit<ResultRow, 'report'>): MonitorResult {
  const { ok, grade, failure, note, reason, reportSeq, changes, tries } = row;
  const measured = { latency_ms: row.latencyMs, checked_at: row.checkedAt, manifest_hash: row.profileHash };
  return {
    id: String(row.seq),
    ok,
    grade,
    ...(failure && { failure }),
    ...(note && { note }),
    ...(reason && { reason }),
    ...(reportSeq && { report_id: String(reportSeq) }),
    changes,
    tries,
    ...measured,
  };
}

export async function listMonitorResults(
  db: Database,
  monitorId: string,
  query: ResultsQuery,
): Promise<MonitorResultList> {
  const before = query.cursor === undefined ? undefined : lt(monitorResults.seq, query.cursor);
  const { report: _large, ...columns } = getTableColumns(monitorResults);
  const rows = await db
    .select(columns)
    .from(monitorResults)
    .where(and(eq(monitorResults.monitorId, monitorId), query.only && eq(monitorResults.notable, true), before))
    .orderBy(desc(monitorResults.seq))
    .limit(query.limit + 1);
  return named('results', toPage(rows.map(describeResult), { limit: query.limit }));
}

export async function findReport(db: Database, monitorId: string, seq: number): Promise<CheckReport | undefined> {
  const where = and(eq(monitorResults.monitorId, monitorId), eq(monitorResults.seq, seq));
  return (
    (await db.select({ report: monitorResults.report }).from(monitorResults).where(where).get())?.report ?? undefined
  );
}

function daysAgo(days: number, now = Date.now()): string {
  return new Date(now - days * DAY_MS).toISOString();
}

export async function listDays(db: Database, monitorId: string): Promise<MonitorDay[]> {
  const rows = await db
    .select()
    .from(monitorDays)
    .where(and(eq(monitorDays.monitorId, monitorId), gt(monitorDays.day, daysAgo(limits.uptimeDays).slice(0, 10))))
    .orderBy(asc(monitorDays.day));
  return rows.map(({ day, checks, passed, totalLatencyMs }) => ({
    day,
    checks,
    passed,
    mean_latency_ms: passed > 0 ? Math.round(totalLatencyMs / passed) : null,
  }));
}

export async function findStoredProfile(db: Database, monitorId: string, hash: string): Promise<string | undefined> {
  const where = and(eq(monitorProfiles.monitorId, monitorId), eq(monitorProfiles.hash, hash));
  return (await db.select({ body: monitorProfiles.body }).from(monitorProfiles).where(where).get())?.body;
}

/** Deletes some of what is past its time. True when there may be more. */
export async function pruneHistory(db: Database, now: number): Promise<boolean> {
  const prune = (table: SQLiteTable, age: SQLiteColumn, days: number): Promise<D1Result> & BatchItem<'sqlite'> =>
    db
      .delete(table)
      .where(sql`rowid in (select rowid from ${table} where ${age} < ${daysAgo(days, now)} limit ${PRUNED_AT_ONCE})`);
  const outcomes = await db.batch([
    prune(monitorResults, monitorResults.checkedAt, limits.retentionDays),
    prune(monitorProfiles, monitorProfiles.replacedAt, limits.retentionDays),
    prune(monitorAlerts, monitorAlerts.createdAt, limits.retentionDays),
    prune(monitorDays, monitorDays.day, DAYS_KEPT),
  ]);
  return outcomes.some(({ meta }: D1Result) => meta.changes >= PRUNED_AT_ONCE);
}
