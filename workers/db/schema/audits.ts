import { index, sqliteTable, text } from 'drizzle-orm/sqlite-core';
import type { AuditSummary } from '../../contract/audit-routes.ts';
import { ownedByWorkspace } from './workspaces.ts';

/** For listing audits. Each audit's object is the authority, and writes this. */
export const audits = sqliteTable(
  'audits',
  {
    id: text('id').primaryKey(),
    ...ownedByWorkspace,
    domain: text('domain').notNull(),
    summary: text('summary', { mode: 'json' }).$type<AuditSummary>().notNull(),
  },
  (table) => [
    index('audits_workspace').on(table.workspaceId, table.id),
    index('audits_domain').on(table.workspaceId, table.domain, table.id),
  ],
);
