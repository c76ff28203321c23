import { sql } from 'drizzle-orm';
import { index, integer, primaryKey, sqliteTable, text } from 'drizzle-orm/sqlite-core';
import type { Failure, Grade } from '../../contract/common.ts';
import type { Alert, Beat, CheckReport, Depth, MonitorResult, MonitorState } from '../../contract/monitors.ts';
import { ownedByWorkspace } from './workspaces.ts';

export const monitors = sqliteTable(
  'monitors',
  {
    id: text('id').primaryKey(),
    ...ownedByWorkspace,
    domain: text('domain').notNull(),
    intervalMinutes: integer('interval_minutes').notNull(),
    depth: text('depth').$type<Depth>().notNull(),
    scenario: text('scenario'),
    paused: integer('paused', { mode: 'boolean' }).notNull().default(false),
    /** Both are sealed: a Slack address is itself a credential. */
    webhookUrl: text('webhook_url'),
    webhookSecret: text('webhook_secret').notNull(),
    publicToken: text('public_token').unique(),
    /** When the next check is due. A claim moves it to the end of its lease, so a lost check comes round again. */
    dueAt: text('due_at').notNull(),
    claimedAt: text('claimed_at'),
    checkCount: integer('check_count').notNull().default(0),
    state: text('state').$type<MonitorState>().notNull().default('pending'),
    failure: text('failure', { mode: 'json' }).$type<Failure>(),
    recent: text('recent', { mode: 'json' }).$type<Beat[]>().notNull().default([]),
    profileHash: text('manifest_hash'),
    createdAt: text('created_at').notNull(),
  },
  (table) => [
    index('monitors_workspace').on(table.workspaceId, table.id),
    index('monitors_due').on(table.paused, table.dueAt),
    index('monitors_claimed').on(table.claimedAt).where(sql`claimed_at is not null`),
  ],
);

const ownedByMonitor = {
  monitorId: text('monitor_id')
    .notNull()
    .references(() => monitors.id, { onDelete: 'cascade' }),
};

/** What the next check is compared with. It is large and seldom changes, so it is kept apart from the monitor. */
export const monitorBaselines = sqliteTable(
  'monitor_baselines',
  { ...ownedByMonitor, snapshot: text('snapshot').notNull() },
  (table) => [primaryKey({ columns: [table.monitorId] })],
);

export const monitorProfiles = sqliteTable(
  'monitor_manifests',
  { ...ownedByMonitor, hash: text('hash').notNull(), replacedAt: text('replaced_at'), body: text('body').notNull() },
  (table) => [
    primaryKey({ columns: [table.monitorId, table.hash] }),
    index('monitor_manifests_age').on(table.replacedAt).where(sql`replaced_at is not null`),
  ],
);

/** The key is what makes a check happen once: a second attempt at the same `seq` fails, and its whole batch with it. */
export const monitorResults = sqliteTable(
  'monitor_results',
  {
    ...ownedByMonitor,
    seq: integer('seq').notNull(),
    ok: integer('ok', { mode: 'boolean' }).notNull(),
    grade: text('grade').$type<Grade>(),
    latencyMs: integer('latency_ms').notNull(),
    tries: integer('tries').notNull(),
    failure: text('failure', { mode: 'json' }).$type<Failure>(),
    /** Why the check has no grade though the store is up. */
    note: text('note'),
    changes: text('changes', { mode: 'json' }).$type<MonitorResult['changes']>().notNull(),
    notable: integer('notable', { mode: 'boolean' }).notNull(),
    profileHash: text('manifest_hash'),
    checkedAt: text('checked_at').notNull(),
    reason: text('reason'),
    /** The check that holds this one's `report`: itself, or an earlier one. */
    reportSeq: integer('report_seq'),
    report: text('report', { mode: 'json' }).$type<CheckReport>(),
  },
  (table) => [
    primaryKey({ columns: [table.monitorId, table.seq] }),
    index('monitor_results_notable').on(table.monitorId, table.notable, table.seq),
    index('monitor_results_age').on(table.checkedAt),
  ],
);

/** Each result is added to its day as it is written, so old results can simply be deleted. */
export const monitorDays = sqliteTable(
  'monitor_days',
  {
    ...ownedByMonitor,
    day: text('day').notNull(),
    checks: integer('checks').notNull(),
    passed: integer('passed').notNull(),
    /** Of the checks that passed. */
    totalLatencyMs: integer('total_latency_ms').notNull(),
  },
  (table) => [primaryKey({ columns: [table.monitorId, table.day] }), index('monitor_days_age').on(table.day)],
);

/** Written with the result that raised them, and delivered from here. */
export const monitorAlerts = sqliteTable(
  'monitor_alerts',
  {
    id: text('id').primaryKey(),
    ...ownedByMonitor,
    payload: text('payload', { mode: 'json' }).$type<Alert['payload']>().notNull(),
    delivery: text('delivery').$type<Alert['delivery']>().notNull(),
    attempts: text('attempts', { mode: 'json' }).$type<Alert['attempts']>().notNull(),
    nextAttemptAt: text('next_attempt_at'),
    createdAt: text('created_at').notNull(),
  },
  (table) => [
    index('monitor_alerts_monitor').on(table.monitorId, table.id),
    index('monitor_alerts_waiting').on(table.monitorId, table.delivery, table.id),
    index('monitor_alerts_due').on(table.nextAttemptAt).where(sql`next_attempt_at is not null`),
    index('monitor_alerts_age').on(table.createdAt),
  ],
);
