import { and, asc, eq, type SQL } from 'drizzle-orm';
import type { ModelKey, Provider } from '../contract/runs.ts';
import type { Database } from './database.ts';
import { modelKeys } from './schema/runs.ts';

type Row = typeof modelKeys.$inferSelect;

function keyOf(workspaceId: string, provider: Provider): SQL | undefined {
  return and(eq(modelKeys.workspaceId, workspaceId), eq(modelKeys.provider, provider));
}

export async function upsertModelKey(db: Database, row: Row): Promise<void> {
  await db
    .insert(modelKeys)
    .values(row)
    .onConflictDoUpdate({ target: [modelKeys.workspaceId, modelKeys.provider], set: row });
}

export function findModelKey(db: Database, workspaceId: string, provider: Provider): Promise<Row | undefined> {
  return db.select().from(modelKeys).where(keyOf(workspaceId, provider)).get();
}

export function listModelKeys(db: Database, workspaceId: string): Promise<ModelKey[]> {
  const { provider, baseUrl, hint, createdAt } = modelKeys;
  return db
    .select({ provider, base_url: baseUrl, hint, created_at: createdAt })
    .from(modelKeys)
    .where(eq(modelKeys.workspaceId, workspaceId))
    .orderBy(asc(provider));
}

/** False when there was none. */
export async function deleteModelKey(db: Database, workspaceId: string, provider: Provider): Promise<boolean> {
  const deleted = await db.delete(modelKeys).where(keyOf(workspaceId, provider)).returning({ hint: modelKeys.hint });
  return deleted.length > 0;
}
