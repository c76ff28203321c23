import { and, eq, getTableColumns, not, sql } from 'drizzle-orm';
import type { PageQuery } from '../contract/common.ts';
import type { Token } from '../contract/tokens.ts';
import type { Database } from './database.ts';
import { holdsRole } from './members.ts';
import { type Page, selectPage } from './paging.ts';
import { users } from './schema/people.ts';
import { tokens } from './schema/tokens.ts';

export type TokenRow = typeof tokens.$inferSelect;
type FoundToken = TokenRow & { makerEmail: string | null };

export function describeToken(row: TokenRow): Token {
  const { id, name, abilities } = row;
  return { id, name, abilities, expires_at: row.expiresAt, last_used_at: row.lastUsedAt, created_at: row.createdAt };
}

/** False when its maker is no longer in the workspace, which an isolate may take some seconds to learn. */
export async function insertToken(db: Database, row: TokenRow): Promise<boolean> {
  const isMember = row.userId === null ? sql`true` : holdsRole(db, row.workspaceId, row.userId, 'member');
  const [, { meta }] = await db.batch([
    db.insert(tokens).values(row),
    db.delete(tokens).where(and(eq(tokens.id, row.id), not(isMember))),
  ]);
  return meta.changes === 0;
}

export function findToken(db: Database, hash: string): Promise<FoundToken | undefined> {
  return db
    .select({ ...getTableColumns(tokens), makerEmail: users.email })
    .from(tokens)
    .leftJoin(users, eq(users.id, tokens.userId))
    .where(eq(tokens.hash, hash))
    .get();
}

export async function noteTokenUse(db: Database, id: string, at: string): Promise<void> {
  await db.update(tokens).set({ lastUsedAt: at }).where(eq(tokens.id, id));
}

export function listTokens(db: Database, workspaceId: string, page: PageQuery): Promise<Page<Token>> {
  return selectPage(db.select().from(tokens), tokens.id, eq(tokens.workspaceId, workspaceId), page, describeToken);
}

export async function deleteToken(db: Database, workspaceId: string, id: string): Promise<boolean> {
  const { meta } = await db.delete(tokens).where(and(eq(tokens.id, id), eq(tokens.workspaceId, workspaceId)));
  return meta.changes > 0;
}
