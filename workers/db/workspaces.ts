import { eq } from 'drizzle-orm';
import type { BuyerContext } from '../contract/common.ts';
import type { Database } from './database.ts';
import { users } from './schema/people.ts';
import { workspaces } from './schema/workspaces.ts';

export async function readBuyerContexts(
  db: Database,
  workspaceId: string,
  userId: string | null,
): Promise<{ workspace: BuyerContext; account: BuyerContext | null }> {
  const [[workspace], [user]] = await db.batch([
    db.select({ context: workspaces.buyerContext }).from(workspaces).where(eq(workspaces.id, workspaceId)),
    db
      .select({ context: users.buyerContext })
      .from(users)
      .where(eq(users.id, userId ?? '')),
  ]);
  return { workspace: workspace?.context ?? {}, account: user ? (user.context ?? {}) : null };
}

export async function setWorkspaceBuyerContext(db: Database, id: string, buyerContext: BuyerContext): Promise<void> {
  await db.update(workspaces).set({ buyerContext }).where(eq(workspaces.id, id));
}

export async function setAccountBuyerContext(db: Database, id: string, buyerContext: BuyerContext): Promise<void> {
  await db.update(users).set({ buyerContext }).where(eq(users.id, id));
}
