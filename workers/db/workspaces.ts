import { and, eq, gt, lte, type SQL, sql } from 'drizzle-orm';
import type { BuyerContext } from '../contract/common.ts';
import type { Database } from './database.ts';
import { audits } from './schema/audits.ts';
import { monitors } from './schema/monitors.ts';
import { users } from './schema/people.ts';
import { sessions } from './schema/sessions.ts';
import { tokens } from './schema/tokens.ts';
import { invitations, members, workspaces } from './schema/workspaces.ts';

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

/** False when they would own more than `maxOwned`. Counted in the same batch, so that requests at once cannot pass it. */
export async function insertWorkspace(
  db: Database,
  id: string,
  name: string,
  ownerId: string,
  maxOwned: number,
): Promise<boolean> {
  const now = new Date().toISOString();
  const owned = db.$count(members, and(eq(members.userId, ownerId), eq(members.role, 'owner')));
  const [, , { meta }] = await db.batch([
    db.insert(workspaces).values({ id, name, createdAt: now }),
    db.insert(members).values({ workspaceId: id, userId: ownerId, role: 'owner', joinedAt: now }),
    db.delete(workspaces).where(and(eq(workspaces.id, id), gt(owned, maxOwned))),
  ]);
  return meta.changes === 0;
}

export async function renameWorkspace(db: Database, id: string, name: string): Promise<void> {
  await db.update(workspaces).set({ name }).where(eq(workspaces.id, id));
}

function isGuestWorkspace(id: string): SQL | undefined {
  return and(eq(workspaces.id, id), gt(workspaces.expiresAt, new Date().toISOString()));
}

export async function insertGuestWorkspace(db: Database, id: string, expiresAt: string): Promise<void> {
  await db.insert(workspaces).values({ id, name: 'Guest', expiresAt, createdAt: new Date().toISOString() });
}

export async function guestWorkspaceExists(db: Database, id: string): Promise<boolean> {
  return (await db.select({ id: workspaces.id }).from(workspaces).where(isGuestWorkspace(id)).get()) !== undefined;
}

export async function extendGuestWorkspace(db: Database, id: string, expiresAt: string): Promise<boolean> {
  return (await db.update(workspaces).set({ expiresAt }).where(isGuestWorkspace(id))).meta.changes > 0;
}

/** Whether it has a session or an audit, which is all that a guest can keep. */
export async function hasHistory(db: Database, id: string): Promise<boolean> {
  const counts = [sessions, audits].map((table) => db.$count(table, eq(table.workspaceId, id)));
  return (await Promise.all(counts)).some((count) => count > 0);
}

/** Makes a guest's workspace, with all that is in it, a person's own. False when it is no longer a guest's. */
export async function adoptGuestWorkspace(db: Database, id: string, name: string, ownerId: string): Promise<boolean> {
  const membership = {
    workspaceId: workspaces.id,
    userId: sql<string>`${ownerId}`.as('user_id'),
    role: sql<'owner'>`'owner'`.as('role'),
    joinedAt: sql<string>`${new Date().toISOString()}`.as('joined_at'),
  };
  const isGuests = isGuestWorkspace(id);
  const [, { meta }] = await db.batch([
    db.insert(members).select(db.select(membership).from(workspaces).where(isGuests)),
    db.update(workspaces).set({ name, expiresAt: null }).where(isGuests),
  ]);
  return meta.changes > 0;
}

/** Shuts everyone out at once, and marks the workspace for removal. */
export async function closeWorkspace(db: Database, id: string): Promise<void> {
  await db.batch([
    db
      .update(workspaces)
      .set({ expiresAt: new Date(0).toISOString() })
      .where(eq(workspaces.id, id)),
    db.update(monitors).set({ paused: true }).where(eq(monitors.workspaceId, id)),
    db.delete(members).where(eq(members.workspaceId, id)),
    db.delete(tokens).where(eq(tokens.workspaceId, id)),
    db.delete(invitations).where(eq(invitations.workspaceId, id)),
  ]);
}

export async function expiredWorkspaceIds(db: Database, now: string, limit: number): Promise<string[]> {
  const rows = await db
    .select({ id: workspaces.id })
    .from(workspaces)
    .where(lte(workspaces.expiresAt, now))
    .limit(limit);
  return rows.map(({ id }) => id);
}

/** Every table's rows for the workspace go with it. */
export async function deleteWorkspaceRow(db: Database, id: string): Promise<void> {
  await db.delete(workspaces).where(eq(workspaces.id, id));
}
