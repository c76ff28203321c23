import { and, eq } from 'drizzle-orm';
import type { AuditSummary } from '../contract/audit-routes.ts';
import type { PageQuery } from '../contract/common.ts';
import type { Database } from './database.ts';
import { type Page, selectPage } from './paging.ts';
import { audits } from './schema/audits.ts';

/** An audit that 0.1.0 stored has no verdict. */
export function withVerdict<Audit extends AuditSummary>(audit: Audit): Audit {
  const known = { finished: audit.ok ? 'pass' : 'fail', failed: 'inconclusive', queued: null, running: null } as const;
  return { ...audit, verdict: audit.verdict ?? known[audit.status] };
}

function summarise({ id, domain, status, verdict, ok, grade, reached, started_at }: AuditSummary): AuditSummary {
  return { id, domain, status, verdict, ok, grade, reached, started_at };
}

export async function insertAudit(db: Database, workspaceId: string, audit: AuditSummary): Promise<void> {
  await db.insert(audits).values({ id: audit.id, workspaceId, domain: audit.domain, summary: summarise(audit) });
}

/** False when there is no row, since the audit or its workspace has been deleted. */
export async function updateAudit(db: Database, audit: AuditSummary): Promise<boolean> {
  const { meta } = await db
    .update(audits)
    .set({ summary: summarise(audit) })
    .where(eq(audits.id, audit.id));
  return meta.changes > 0;
}

export async function deleteAudit(db: Database, id: string): Promise<void> {
  await db.delete(audits).where(eq(audits.id, id));
}

export function listAudits(
  db: Database,
  workspaceId: string,
  query: PageQuery,
  domain?: string,
): Promise<Page<AuditSummary>> {
  const where = and(eq(audits.workspaceId, workspaceId), domain ? eq(audits.domain, domain) : undefined);
  return selectPage(db.select().from(audits), audits.id, where, query, (row) => withVerdict(row.summary));
}
