import { and, asc, count, desc, eq, gte, inArray, lte, not, type SQL, sql } from 'drizzle-orm';
import type { PageQuery } from '../contract/common.ts';
import type { ModelTable, RunSummary } from '../contract/runs.ts';
import { fromJson } from '../core/json-text.ts';
import type { Database } from './database.ts';
import { type Page, selectPage } from './paging.ts';
import { runs } from './schema/runs.ts';

const MAX_MODELS = 100;
const BLAME_BY_ERROR = {
  provider_error: 'provider',
  model_refusal: 'model',
  turn_limit: 'model',
  token_limit: 'model',
  no_webmcp_tools: 'store',
  none: 'store',
} as const;
const place = { id: runs.id, sessionId: runs.sessionId };
export type RunPlace = { id: string; sessionId: string };

export async function insertRun(db: Database, workspaceId: string, summary: RunSummary): Promise<void> {
  const { id, session_id: sessionId, comparison_id: comparisonId, created_at: createdAt } = summary;
  await db.insert(runs).values({ id, workspaceId, sessionId, comparisonId, summary, revision: 0, createdAt });
}

export async function updateRun(db: Database, summary: RunSummary, revision: number): Promise<void> {
  await db
    .update(runs)
    .set({ summary, revision })
    .where(and(eq(runs.id, summary.id), lte(runs.revision, revision)));
}

export function findRun(db: Database, workspaceId: string, id: string): Promise<RunPlace | undefined> {
  return db
    .select(place)
    .from(runs)
    .where(and(eq(runs.id, id), eq(runs.workspaceId, workspaceId)))
    .get();
}

export function findComparedRuns(db: Database, workspaceId: string, comparisonId: string): Promise<RunPlace[]> {
  return db
    .select(place)
    .from(runs)
    .where(and(eq(runs.comparisonId, comparisonId), eq(runs.workspaceId, workspaceId)))
    .orderBy(asc(runs.id));
}

/** An evaluation lists its own trials, which may be hundreds. */
export const isTrial: SQL = sql`coalesce(${runs.comparisonId}, '') glob 'evl_*'`;

export function listRuns(db: Database, workspaceId: string, query: PageQuery): Promise<Page<RunSummary>> {
  const listed = and(eq(runs.workspaceId, workspaceId), not(isTrial));
  return selectPage(db.select().from(runs), runs.id, listed, query, fromRow);
}

/** Release 0.1.0 listed no blame, so the kind of error stands in for it. */
function fromRow({ summary }: { summary: RunSummary }): RunSummary {
  if (summary.blame !== undefined) return summary;
  return { ...summary, blame: summary.status === 'failed' ? BLAME_BY_ERROR[summary.error_type ?? 'none'] : null };
}

export async function tabulateModels(db: Database, workspaceId: string, since: string): Promise<ModelTable['models']> {
  const field = (path: string): SQL => sql`${runs.summary} ->> ${sql.raw(`'$.${path}'`)}`;
  const model = sql<string>`${runs.summary} -> '$.model'`;
  const rows = await db
    .select({
      model,
      runs: count(),
      reached_checkout: sql<number>`sum(${field('outcome')} in ('checkout_reached', 'purchased'))`,
      failed: sql<number>`sum(${field('status')} = 'failed')`,
      blamed: sql<number>`sum(${field('status')} = 'failed' or ${field('blame')} is not null)`,
      mean_turns: sql<number>`round(avg(${field('turns')}), 1)`,
      mean_tokens: sql<number>`round(avg((${field('tokens.input')}) + (${field('tokens.output')})))`,
      mean_ms: sql<number>`round(avg((${field('time.model_ms')}) + (${field('time.store_ms')})))`,
    })
    .from(runs)
    .where(
      and(
        eq(runs.workspaceId, workspaceId),
        gte(runs.createdAt, since),
        inArray(field('status'), ['finished', 'failed']),
      ),
    )
    .groupBy(model)
    .orderBy(desc(count()))
    .limit(MAX_MODELS);
  return rows.map((row) => ({ ...row, model: fromJson(row.model) }));
}
