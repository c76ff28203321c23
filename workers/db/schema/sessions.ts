import { index, integer, sqliteTable, text } from 'drizzle-orm/sqlite-core';
import { ownedByWorkspace } from './workspaces.ts';

/** For listing sessions and for finding one by its share link. Each session's object is the authority, and writes this. */
export const sessions = sqliteTable(
  'sessions',
  {
    id: text('id').primaryKey(),
    ...ownedByWorkspace,
    title: text('title'),
    merchant: text('merchant'),
    /** Null until a session from before this column is next used. */
    merchants: text('merchants', { mode: 'json' }).$type<string[]>(),
    eventCount: integer('event_count').notNull(),
    failureCount: integer('failure_count').notNull(),
    shareToken: text('share_token').unique(),
    createdAt: text('created_at').notNull(),
    lastUsedAt: text('last_used_at').notNull(),
  },
  (table) => [index('sessions_workspace').on(table.workspaceId, table.id)],
);
