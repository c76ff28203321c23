import { index, sqliteTable, text } from 'drizzle-orm/sqlite-core';
import type { EvaluationSummary } from '../../contract/evals.ts';
import { ownedByWorkspace } from './workspaces.ts';

/** For listing evaluations. Each one's object is the authority, and writes this. */
export const evaluations = sqliteTable(
  'evaluations',
  {
    id: text('id').primaryKey(),
    ...ownedByWorkspace,
    summary: text('summary', { mode: 'json' }).$type<EvaluationSummary>().notNull(),
  },
  (table) => [index('evaluations_workspace').on(table.workspaceId, table.id)],
);
