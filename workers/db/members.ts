import { and, asc, count, eq, exists, gt, inArray, isNull, ne, or, type SQL, sql } from 'drizzle-orm';
import type { BatchItem } from 'drizzle-orm/batch';
import { alias } from 'drizzle-orm/sqlite-core';
import type { Member, Role, Workspace } from '../contract/accounts.ts';
import type { PageQuery } from '../contract/common.ts';
import type { Database } from './database.ts';
import { type Page, toPage } from './paging.ts';
import { users } from './schema/people.ts';
import { tokens } from './schema/tokens.ts';
import { invitations, members, workspaces } from './schema/workspaces.ts';

function isMember(workspaceId: string, userId: string): SQL | undefined {
  return and(eq(members.workspaceId, workspaceId), eq(members.userId, userId));
}

/** For the statement that acts on it, since someone may be removed between the check of a request and its write. */
export function holdsRole(db: Database, workspaceId: string, userId: string, role: Role): SQL {
  const enough = role === 'owner' ? eq(members.role, 'owner') : undefined;
  return exists(
    db
      .select()
      .from(members)
      .where(and(isMember(workspaceId, userId), enough)),
  );
}

/** A person's workspaces, in the order joined. */
export function workspacesOf(db: Database, userId: string): Promise<Workspace[]> {
  return db
    .select({ id: workspaces.id, name: workspaces.name, role: members.role })
    .from(members)
    .innerJoin(workspaces, eq(workspaces.id, members.workspaceId))
    .where(eq(members.userId, userId))
    .orderBy(asc(members.joinedAt));
}

export async function roleIn(db: Database, workspaceId: string, userId: string): Promise<Role | undefined> {
  return (await db.select({ role: members.role }).from(members).where(isMember(workspaceId, userId)).get())?.role;
}

export async function listMembers(db: Database, workspaceId: string, page: PageQuery): Promise<Page<Member>> {
  const rows = await db
    .select({ id: users.id, name: users.name, email: users.email, role: members.role, joined_at: members.joinedAt })
    .from(members)
    .innerJoin(users, eq(users.id, members.userId))
    .where(and(eq(members.workspaceId, workspaceId), gt(members.userId, page.cursor ?? '')))
    .orderBy(asc(members.userId))
    .limit(page.limit + 1);
  return toPage(rows, page);
}

/** How many others a workspace has, and how many of them own it. */
export async function othersIn(
  db: Database,
  workspaceId: string,
  userId: string,
): Promise<{ all: number; owners: number }> {
  const counts = await db
    .select({ all: count(), owners: count(sql`case when ${members.role} = 'owner' then 1 end`) })
    .from(members)
    .where(and(eq(members.workspaceId, workspaceId), ne(members.userId, userId)))
    .get();
  return counts ?? { all: 0, owners: 0 };
}

/** Part of the statement that changes a member, so that two owners leaving at once cannot both succeed. */
function anotherOwnerRemains(db: Database, workspaceId: string, userId: string): SQL {
  const other = alias(members, 'other');
  return exists(
    db
      .select()
      .from(other)
      .where(and(eq(other.workspaceId, workspaceId), eq(other.role, 'owner'), ne(other.userId, userId))),
  );
}

/** Goes before the statement that ends their ownership. An invitation whose maker is unknown may be theirs. */
function withdrawInvitationsOf(db: Database, userId: string, only?: SQL): BatchItem<'sqlite'> {
  const owned = db
    .select({ id: members.workspaceId })
    .from(members)
    .where(and(eq(members.userId, userId), eq(members.role, 'owner'), only));
  const isTheirs = or(eq(invitations.createdBy, userId), isNull(invitations.createdBy));
  return db.delete(invitations).where(and(inArray(invitations.workspaceId, owned), isTheirs));
}

export async function promoteMember(db: Database, workspaceId: string, userId: string): Promise<void> {
  await db.update(members).set({ role: 'owner' }).where(isMember(workspaceId, userId));
}

/** Also withdraws their invitations. False when it would leave the workspace without an owner. */
export async function demoteMember(db: Database, workspaceId: string, userId: string): Promise<boolean> {
  const them = and(isMember(workspaceId, userId), anotherOwnerRemains(db, workspaceId, userId));
  const [, { meta }] = await db.batch([
    withdrawInvitationsOf(db, userId, them),
    db.update(members).set({ role: 'member' }).where(them),
  ]);
  return meta.changes > 0;
}

/** Also ends the invitations and tokens that they made there. False when it would leave the workspace without an owner. */
export async function deleteMember(db: Database, workspaceId: string, userId: string): Promise<boolean> {
  const safe = anotherOwnerRemains(db, workspaceId, userId);
  const them = and(isMember(workspaceId, userId), safe);
  const [, { meta }] = await db.batch([
    withdrawInvitationsOf(db, userId, them),
    db.delete(members).where(them),
    db.delete(tokens).where(and(eq(tokens.workspaceId, workspaceId), eq(tokens.userId, userId), safe)),
  ]);
  return meta.changes > 0;
}

export async function deleteUser(db: Database, userId: string): Promise<void> {
  await db.batch([withdrawInvitationsOf(db, userId), db.delete(users).where(eq(users.id, userId))]);
}
