import type { DrizzleSqliteDODatabase } from 'drizzle-orm/durable-sqlite';
import { integer, sqliteTable, text } from 'drizzle-orm/sqlite-core';
import type { Hold } from '../../workers/contract/holds.ts';
import type { EventOf } from '../../workers/contract/timeline.ts';
import type { Write } from '../../workers/core/transports/link.ts';
import { jsonText } from './json-column.ts';

/** The tables of one session. Their keys and indexes are in `migrations.ts`. Times are epoch milliseconds. */
export type SessionDb = DrizzleSqliteDODatabase;

/** One row. */
export const session = sqliteTable('session', {
  id: text().notNull(),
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
  seq: integer().notNull(),
  /** With its exchanges. */
  bytes: integer().notNull(),
  body: text().notNull(),
});

/** Bodies have columns of their own, since escaping them as JSON could outgrow a row. */
export const exchanges = sqliteTable('exchanges', {
  seq: integer().notNull(),
  position: integer().notNull(),
  head: text().notNull(),
  requestBody: text('request_body'),
  responseBody: text('response_body'),
});

export const failedCalls = sqliteTable('failed_calls', {
  seq: integer().notNull(),
  merchant: text().notNull(),
  tool: text().notNull(),
  recoveredBy: integer('recovered_by'),
});

export const holds = sqliteTable('holds', {
  merchant: text().notNull(),
  kind: text().notNull(),
  id: text().notNull(),
  hold: jsonText().$type<Hold>().notNull(),
});

export const fallbacks = sqliteTable('fallbacks', {
  merchant: text().notNull(),
  tool: text().notNull(),
  reason: text().notNull(),
});

export const allowedTools = sqliteTable('allowed_tools', { merchant: text().notNull(), tool: text().notNull() });

/** What a call's event holds besides its reply. */
export type CallFacts = Pick<
  EventOf<'call'>,
  'at' | 'merchant' | 'target' | 'duration_ms' | 'run_id' | 'tool' | 'arguments' | 'requested_transport'
>;

export const callsInFlight = sqliteTable('calls_in_flight', {
  id: text().notNull(),
  /** `CallFacts` as JSON. */
  facts: text().notNull(),
  write: jsonText().$type<Write>().notNull(),
});

/** Orders that are at a store, or whose outcome is unknown. `id` and `args` are digests. */
export const unsettledOrders = sqliteTable('unsettled_orders', {
  id: text().notNull(),
  args: text().notNull(),
  key: text().notNull(),
});

export const deadlines = sqliteTable('deadlines', {
  kind: text().notNull(),
  key: text().notNull(),
  dueAt: integer('due_at').notNull(),
  failures: integer().notNull().default(0),
});

export const privateValues = sqliteTable('private_values', { value: text().notNull() });
