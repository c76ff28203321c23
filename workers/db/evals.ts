import { eq } from 'drizzle-orm';
import type { PageQuery } from '../contract/common.ts';
import type { EvaluationSummary } from '../contract/evals.ts';
import type { Database } from './database.ts';
import { type Page, selectPage } from './paging.ts';
import { evaluations } from './schema/evals.ts';

function summarise({ id, status, verdict, domain, models, started_at }: EvaluationSummary): EvaluationSummary {
  return { id, status, verdict, domain, models, started_at };
}

export async function insertEvaluation(db: Database, workspaceId: string, reply: EvaluationSummary): Promise<void> {
  await db.insert(evaluations).values({ id: reply.id, workspaceId, summary: summarise(reply) });
}

/** False when there is no row, since the evaluation or its workspace has been deleted. */
export async function updateEvaluation(db: Database, reply: EvaluationSummary): Promise<boolean> {
  const changing = db.update(evaluations).set({ summary: summarise(reply) });
  return (await changing.where(eq(evaluations.id, reply.id))).meta.changes > 0;
}

export async function deleteEvaluation(db: Database, id: string): Promise<void> {
  await db.delete(evaluations).where(eq(evaluations.id, id));
}

export function listEvaluations(db: Database, workspaceId: string, page: PageQuery): Promise<Page<EvaluationSummary>> {
  const own = eq(evaluations.workspaceId, workspaceId);
  return selectPage(db.select().from(evaluations), evaluations.id, own, page, (row) => row.summary);
}
