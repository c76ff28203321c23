import type { DrizzleSqliteDODatabase } from 'drizzle-orm/durable-sqlite';
import { index, integer, primaryKey, sqliteTable, text } from 'drizzle-orm/sqlite-core';
import type { Failure } from '../contract/common.ts';
import type { Hold } from '../contract/holds.ts';
import type { Entry } from '../core/agent/conversation.ts';
import type { RunState } from '../core/agent/progress.ts';
import type { Write } from '../core/transports/connection.ts';
import { jsonText } from './json-column.ts';

/** The tables of one session. Times are epoch milliseconds. */
export type SessionDb = DrizzleSqliteDODatabase;

/** One row. */
export const session = sqliteTable('session', {
  id: text().primaryKey(),
  workspaceId: text('workspace_id').notNull(),
  title: text(),
  merchant: text(),
  shareToken: text('share_token'),
  errorType: text('error_type'),
  eventCount: integer('event_count').notNull().default(0),
  failureCount: integer('failure_count').notNull().default(0),
  bytes: integer().notNull().default(0),
  /** The last event searched for private values. */
  searchedSeq: integer('searched_seq').notNull().default(0),
  createdAt: integer('created_at').notNull(),
  lastUsedAt: integer('last_used_at').notNull(),
});
export type SessionRow = typeof session.$inferSelect;

export const events = sqliteTable('events', {
  seq: integer().primaryKey(),
  /** With its exchanges. */
  bytes: integer().notNull(),
  body: text().notNull(),
});

/** Bodies have columns of their own, since escaping them as JSON could outgrow a row. */
export const exchanges = sqliteTable(
  'exchanges',
  {
    seq: integer().notNull(),
    position: integer().notNull(),
    head: text().notNull(),
    requestBody: text('request_body'),
    responseBody: text('response_body'),
  },
  (table) => [primaryKey({ columns: [table.seq, table.position] })],
);

export const failedCalls = sqliteTable(
  'failed_calls',
  {
    seq: integer().primaryKey(),
    merchant: text().notNull(),
    tool: text().notNull(),
    recoveredBy: integer('recovered_by'),
  },
  (table) => [index('failed_calls_by_tool').on(table.merchant, table.tool, table.recoveredBy)],
);

export const holds = sqliteTable(
  'holds',
  {
    merchant: text().notNull(),
    kind: text().notNull(),
    id: text().notNull().unique(),
    hold: jsonText().$type<Hold>().notNull(),
  },
  (table) => [primaryKey({ columns: [table.merchant, table.kind] })],
);

export const fallbacks = sqliteTable(
  'fallbacks',
  {
    merchant: text().notNull(),
    tool: text().notNull(),
    reason: text().notNull(),
    failure: text({ mode: 'json' }).$type<Failure>(),
  },
  (table) => [primaryKey({ columns: [table.merchant, table.tool] })],
);

export const allowedTools = sqliteTable(
  'allowed_tools',
  { merchant: text().notNull(), tool: text().notNull() },
  (table) => [primaryKey({ columns: [table.merchant, table.tool] })],
);

export const callsInFlight = sqliteTable('calls_in_flight', {
  id: text().primaryKey(),
  /** `CallFacts` as JSON. */
  facts: text().notNull(),
  write: jsonText().$type<Write>().notNull(),
});

/** Orders that are at a store, or whose outcome is unknown. `id` and `args` are digests. */
export const unsettledOrders = sqliteTable('unsettled_orders', {
  id: text().primaryKey(),
  args: text().notNull(),
  key: text().notNull(),
});

export const deadlines = sqliteTable(
  'deadlines',
  {
    kind: text().notNull(),
    key: text().notNull(),
    dueAt: integer('due_at').notNull(),
    failures: integer().notNull().default(0),
  },
  (table) => [primaryKey({ columns: [table.kind, table.key] }), index('deadlines_by_time').on(table.dueAt)],
);

export const privateValues = sqliteTable('private_values', { value: text().primaryKey() });

/** A value as it is, or with card data masked and the whole of it encrypted beside that. */
export type Stored<T> = T & { sealed?: string };

export const runs = sqliteTable('runs', {
  id: text().primaryKey(),
  state: jsonText().$type<Stored<RunState>>().notNull(),
  sealedInput: text('sealed_order').notNull(),
});

export const runEntries = sqliteTable(
  'run_entries',
  {
    position: integer().primaryKey(),
    runId: text('run_id').notNull(),
    entry: jsonText().$type<Stored<Entry>>().notNull(),
  },
  (table) => [index('run_entries_by_run').on(table.runId, table.position)],
);
