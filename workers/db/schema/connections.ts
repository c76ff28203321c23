import { index, integer, sqliteTable, text } from 'drizzle-orm/sqlite-core';
import type { Connection } from '../../contract/connections.ts';
import { ownedByWorkspace } from './workspaces.ts';

export const connections = sqliteTable(
  'connections',
  {
    id: text('id').primaryKey(),
    ...ownedByWorkspace,
    domain: text('domain').notNull(),
    kind: text('kind').$type<Connection['kind']>().notNull(),
    status: text('status').$type<Connection['status']>().notNull(),
    /** What may be shown to the workspace. The first origin is the store's own. */
    details: text('details', { mode: 'json' })
      .$type<Pick<Connection, 'origins' | 'scopes' | 'header_names' | 'steps'>>()
      .notNull(),
    sealed: text('sealed').notNull(),
    /** Until then one caller is spending the code or the refresh token, either of which works only once. */
    busyUntil: integer('busy_until').notNull().default(0),
    createdAt: text('created_at').notNull(),
  },
  (table) => [index('connections_workspace').on(table.workspaceId, table.id)],
);
