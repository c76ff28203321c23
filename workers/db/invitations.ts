import { and, eq, gt, isNotNull, lt, not, or, type SQL, sql } from 'drizzle-orm';
import type { Invitation, Workspace } from '../contract/accounts.ts';
import type { PageQuery } from '../contract/common.ts';
import type { Database } from './database.ts';
import { holdsRole } from './members.ts';
import { type Page, selectPage } from './paging.ts';
import { users } from './schema/people.ts';
import { invitations, members, workspaces } from './schema/workspaces.ts';

function isOpen(): SQL {
  return gt(invitations.expiresAt, new Date().toISOString());
}

/** False when its maker is no longer an owner. */
export async function insertInvitation(
  db: Database,
  row: typeof invitations.$inferInsert & { createdBy: string },
): Promise<boolean> {
  const mayInvite = holdsRole(db, row.workspaceId, row.createdBy, 'owner');
  const [, { meta }] = await db.batch([
    db.insert(invitations).values(row),
    db.delete(invitations).where(and(eq(invitations.id, row.id), not(mayInvite))),
  ]);
  return meta.changes === 0;
}

export function listInvitations(db: Database, workspaceId: string, page: PageQuery): Promise<Page<Invitation>> {
  const { id, role, expiresAt: expires_at, createdAt: created_at } = invitations;
  const where = and(eq(invitations.workspaceId, workspaceId), isOpen());
  return selectPage(db.select({ id, role, expires_at, created_at }).from(invitations), id, where, page, (row) => row);
}

export async function deleteInvitation(db: Database, workspaceId: string, id: string): Promise<boolean> {
  const { meta } = await db
    .delete(invitations)
    .where(and(eq(invitations.id, id), eq(invitations.workspaceId, workspaceId)));
  return meta.changes > 0;
}

/** The workspace that an open invitation leads to, with the role that it offers. */
export function findInvitation(db: Database, codeHash: string): Promise<Workspace | undefined> {
  return db
    .select({ id: workspaces.id, name: workspaces.name, role: invitations.role })
    .from(invitations)
    .innerJoin(workspaces, eq(workspaces.id, invitations.workspaceId))
    .where(and(eq(invitations.codeHash, codeHash), isOpen()))
    .get();
}

/** Admits the person and uses the invitation up, atomically. False when someone else was quicker. */
export async function redeemInvitation(db: Database, codeHash: string, userId: string): Promise<boolean> {
  // One whose maker is unknown may be a former owner's own, so it admits only an account that is newer than it.
  const signedUpAt = db
    .select({ at: sql`strftime('%Y-%m-%dT%H:%M:%fZ', ${users.createdAt} / 1000.0, 'unixepoch')` })
    .from(users)
    .where(eq(users.id, userId));
  const isAnothers = or(isNotNull(invitations.createdBy), lt(invitations.createdAt, signedUpAt));
  const matches = and(eq(invitations.codeHash, codeHash), isOpen(), isAnothers);
  const membership = {
    workspaceId: invitations.workspaceId,
    userId: sql<string>`${userId}`.as('user_id'),
    role: invitations.role,
    joinedAt: sql<string>`${new Date().toISOString()}`.as('joined_at'),
  };
  const [, { meta }] = await db.batch([
    db.insert(members).select(db.select(membership).from(invitations).where(matches)).onConflictDoNothing(),
    db.delete(invitations).where(matches),
  ]);
  return meta.changes > 0;
}
