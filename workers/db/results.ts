import { and, eq } from 'drizzle-orm';
import type { PageQuery } from '../contract/common.ts';
import type { Result, ResultSummary } from '../contract/results.ts';
import { fromJson } from '../core/json-text.ts';
import type { Database } from './database.ts';
import { type Page, selectPage } from './paging.ts';
import { resultBodies, results } from './schema/results.ts';

const summary = {
  id: results.id,
  kind: results.kind,
  domain: results.domain,
  grade: results.grade,
  created_at: results.createdAt,
};

export async function insertResult(db: Database, row: typeof results.$inferInsert, body: string): Promise<void> {
  const usedAt = row.createdAt;
  await db.batch([
    db
      .insert(resultBodies)
      .values({ workspaceId: row.workspaceId, hash: row.bodyHash, body, usedAt })
      .onConflictDoUpdate({ target: [resultBodies.workspaceId, resultBodies.hash], set: { usedAt } }),
    db.insert(results).values(row),
  ]);
}

export function listResults(
  db: Database,
  workspaceId: string,
  query: PageQuery & { domain?: string },
): Promise<Page<ResultSummary>> {
  const where = and(eq(results.workspaceId, workspaceId), query.domain ? eq(results.domain, query.domain) : undefined);
  return selectPage(db.select(summary).from(results), results.id, where, query, (row) => row);
}

export async function findResult(db: Database, workspaceId: string, id: string): Promise<Result | undefined> {
  const row = await db
    .select({ ...summary, body: resultBodies.body })
    .from(results)
    .innerJoin(
      resultBodies,
      and(eq(resultBodies.workspaceId, results.workspaceId), eq(resultBodies.hash, results.bodyHash)),
    )
    .where(and(eq(results.id, id), eq(results.workspaceId, workspaceId)))
    .get();
  if (!row) return undefined;
  const { body, ...rest } = row;
  return { ...rest, result: fromJson(body) };
}
