import { index, primaryKey, sqliteTable, text } from 'drizzle-orm/sqlite-core';
import { ownedByWorkspace } from './workspaces.ts';

export const results = sqliteTable(
  'results',
  {
    id: text('id').primaryKey(),
    ...ownedByWorkspace,
    kind: text('kind', { enum: ['discover', 'tools'] }).notNull(),
    domain: text('domain'),
    grade: text('grade', { enum: ['A', 'B', 'C', 'D', 'F'] }),
    bodyHash: text('body_hash').notNull(),
    createdAt: text('created_at').notNull(),
  },
  (table) => [
    index('results_workspace').on(table.workspaceId, table.id),
    index('results_domain').on(table.workspaceId, table.domain, table.id),
    index('results_age').on(table.createdAt),
  ],
);

/** Equal results share one body, which lives as long as the latest of them. */
export const resultBodies = sqliteTable(
  'result_bodies',
  {
    ...ownedByWorkspace,
    hash: text('hash').notNull(),
    usedAt: text('used_at').notNull(),
    body: text('body').notNull(),
  },
  (table) => [primaryKey({ columns: [table.workspaceId, table.hash] }), index('result_bodies_age').on(table.usedAt)],
);
