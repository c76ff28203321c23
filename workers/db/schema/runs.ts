import { index, integer, primaryKey, sqliteTable, text } from 'drizzle-orm/sqlite-core';
import type { Provider, RunSummary } from '../../contract/runs.ts';
import { sessions } from './sessions.ts';
import { ownedByWorkspace } from './workspaces.ts';

/** For listing runs and for finding one's session. The session's object is the authority, and writes this. */
export const runs = sqliteTable(
  'runs',
  {
    id: text('id').primaryKey(),
    ...ownedByWorkspace,
    sessionId: text('session_id')
      .notNull()
      .references(() => sessions.id, { onDelete: 'cascade' }),
    comparisonId: text('comparison_id'),
    summary: text('summary', { mode: 'json' }).$type<RunSummary>().notNull(),
    /** The timeline's length when the summary was taken, so that a late write cannot undo a newer one. */
    revision: integer('revision').notNull(),
    createdAt: text('created_at').notNull(),
  },
  (table) => [
    index('runs_workspace').on(table.workspaceId, table.id),
    index('runs_recent').on(table.workspaceId, table.createdAt),
    index('runs_session').on(table.sessionId),
    index('runs_comparison').on(table.comparisonId),
  ],
);

export const modelKeys = sqliteTable(
  'model_keys',
  {
    ...ownedByWorkspace,
    provider: text('provider').$type<Provider>().notNull(),
    /** Null for the provider's own address. */
    baseUrl: text('base_url'),
    sealedKey: text('sealed_key').notNull(),
    hint: text('hint').notNull(),
    createdAt: text('created_at').notNull(),
  },
  (table) => [primaryKey({ columns: [table.workspaceId, table.provider] })],
);
