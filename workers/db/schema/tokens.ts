import { index, sqliteTable, text } from 'drizzle-orm/sqlite-core';
import type { Ability } from '../../contract/tokens.ts';
import { users } from './people.ts';
import { ownedByWorkspace } from './workspaces.ts';

export const tokens = sqliteTable(
  'tokens',
  {
    id: text('id').primaryKey(),
    ...ownedByWorkspace,
    userId: text('user_id').references(() => users.id, { onDelete: 'cascade' }),
    name: text('name').notNull(),
    hash: text('hash').notNull().unique(),
    abilities: text('abilities', { mode: 'json' }).$type<Ability[]>().notNull(),
    expiresAt: text('expires_at'),
    lastUsedAt: text('last_used_at'),
    createdAt: text('created_at').notNull(),
  },
  (table) => [index('tokens_workspace').on(table.workspaceId, table.id), index('tokens_user').on(table.userId)],
);
