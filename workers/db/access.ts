import { and, eq, gt, isNull, or } from 'drizzle-orm';
import type { Database } from './database.ts';
import { signIns } from './schema/people.ts';
import { tokens } from './schema/tokens.ts';
import { members } from './schema/workspaces.ts';
import { guestWorkspaceExists } from './workspaces.ts';

/** What let a caller into a workspace, in a form that can be checked again while a connection stays open. */
export type Grant = { workspaceId: string } & (
  | { kind: 'owner' | 'guest' }
  | { kind: 'token'; tokenId: string }
  | { kind: 'user'; signInToken: string }
);

/** Give it the primary, since a replica may not have heard of a revocation. */
export async function grantHolds(db: Database, grant: Grant): Promise<boolean> {
  const now = new Date();
  if (grant.kind === 'token') {
    const isCurrent = or(isNull(tokens.expiresAt), gt(tokens.expiresAt, now.toISOString()));
    return (await db.$count(tokens, and(eq(tokens.id, grant.tokenId), isCurrent))) > 0;
  }
  if (grant.kind === 'user') {
    const signIn = await db
      .select({ id: signIns.id })
      .from(signIns)
      .innerJoin(members, and(eq(members.userId, signIns.userId), eq(members.workspaceId, grant.workspaceId)))
      .where(and(eq(signIns.token, grant.signInToken), gt(signIns.expiresAt, now)))
      .get();
    return signIn !== undefined;
  }
  return grant.kind === 'owner' || guestWorkspaceExists(db, grant.workspaceId);
}
