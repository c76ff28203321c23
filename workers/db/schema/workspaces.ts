import { index, primaryKey, sqliteTable, text } from 'drizzle-orm/sqlite-core';
import type { BuyerContext } from '../../contract/common.ts';
import { users } from './people.ts';

// Times in our own tables are RFC 3339 text in UTC, which sorts as time does.

export const workspaces = sqliteTable(
  'workspaces',
  {
    id: text('id').primaryKey(),
    name: text('name').notNull(),
    buyerContext: text('buyer_context', { mode: 'json' }).$type<BuyerContext>(),
    /** Set for a guest's workspace and for a deleted one: retention removes it after this time. */
    expiresAt: text('expires_at'),
    createdAt: text('created_at').notNull(),
  },
  (table) => [index('workspaces_expiry').on(table.expiresAt)],
);

/** Spread into a table whose rows belong to a workspace and go when it does. Index it. */
export const ownedByWorkspace = {
  workspaceId: text('workspace_id')
    .notNull()
    .references(() => workspaces.id, { onDelete: 'cascade' }),
};

export const members = sqliteTable(
  'members',
  {
    ...ownedByWorkspace,
    userId: text('user_id')
      .notNull()
      .references(() => users.id, { onDelete: 'cascade' }),
    role: text('role', { enum: ['owner', 'member'] }).notNull(),
    joinedAt: text('joined_at').notNull(),
  },
  (table) => [primaryKey({ columns: [table.workspaceId, table.userId] }), index('members_user').on(table.userId)],
);

export const invitations = sqliteTable(
  'invitations',
  {
    id: text('id').primaryKey(),
    ...ownedByWorkspace,
    codeHash: text('code_hash').notNull().unique(),
    role: text('role', { enum: ['owner', 'member'] }).notNull(),
    /** The owner who made it. Null where that was not recorded. */
    createdBy: text('created_by'),
    expiresAt: text('expires_at').notNull(),
    createdAt: text('created_at').notNull(),
  },
  (table) => [
    index('invitations_workspace').on(table.workspaceId, table.id),
    index('invitations_expiry').on(table.expiresAt),
  ],
);
