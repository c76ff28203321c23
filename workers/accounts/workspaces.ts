import type { Role, Workspace } from '../contract/accounts.ts';
import { notFound, RequestError } from '../core/request-error.ts';
import type { Database } from '../db/database.ts';
import {
  deleteMember,
  deleteUser,
  demoteMember,
  othersIn,
  promoteMember,
  roleIn,
  workspacesOf,
} from '../db/members.ts';
import { closeWorkspace, insertWorkspace, renameWorkspace } from '../db/workspaces.ts';
import type { Bindings } from '../runtime/bindings.ts';
import { newId } from '../runtime/ids.ts';
import { forgetPeople, MAX_OWNED } from './people.ts';
import { purgeWorkspace } from './purge.ts';
import { forgetTokens } from './tokens.ts';

/** To anyone outside it, a workspace does not exist. */
export async function requireRole(db: Database, workspaceId: string, userId: string, needed: Role): Promise<void> {
  const role = await roleIn(db, workspaceId, userId);
  if (!role) throw notFound('workspace');
  if (needed === 'owner' && role !== 'owner')
    throw new RequestError(403, 'owner_required', "Only the workspace's owners can do this.");
}

function forgetMembersOf(workspaceId: string): void {
  forgetPeople(({ workspaces }) => workspaces.some(({ id }) => id === workspaceId));
}

function lastOwner(name: string): RequestError {
  return new RequestError(
    409,
    'last_owner',
    `${name} would have no owner. Make someone else an owner first, or delete it.`,
  );
}

function tooManyWorkspaces(): RequestError {
  return new RequestError(409, 'too_many_workspaces', `One person can own ${MAX_OWNED} workspaces at most.`);
}

export async function requireRoomToOwn(db: Database, userId: string): Promise<void> {
  const owned = (await workspacesOf(db, userId)).filter(({ role }) => role === 'owner');
  if (owned.length >= MAX_OWNED) throw tooManyWorkspaces();
}

export async function createWorkspace(db: Database, userId: string, name: string): Promise<Workspace> {
  const id = newId('ws');
  if (!(await insertWorkspace(db, id, name, userId, MAX_OWNED))) throw tooManyWorkspaces();
  forgetPeople(({ user }) => user.id === userId);
  return { id, name, role: 'owner' };
}

export async function changeWorkspaceName(db: Database, id: string, name: string): Promise<Workspace> {
  await renameWorkspace(db, id, name);
  forgetMembersOf(id);
  return { id, name, role: 'owner' };
}

export async function changeRole(db: Database, workspaceId: string, userId: string, role: Role): Promise<void> {
  const before = await roleIn(db, workspaceId, userId);
  if (!before) throw notFound('member');
  if (role === before) return;
  if (role === 'owner') {
    await requireRoomToOwn(db, userId);
    await promoteMember(db, workspaceId, userId);
  } else if (!(await demoteMember(db, workspaceId, userId))) throw lastOwner('The workspace');
  forgetMembersOf(workspaceId);
}

export async function removeMember(db: Database, workspaceId: string, userId: string): Promise<void> {
  if (!(await roleIn(db, workspaceId, userId))) throw notFound('member');
  if (!(await deleteMember(db, workspaceId, userId))) throw lastOwner('The workspace');
  forgetMembersOf(workspaceId);
  forgetTokens((token) => token.workspaceId === workspaceId && token.userId === userId);
}

export async function deleteWorkspace(env: Bindings, db: Database, id: string): Promise<void> {
  await closeWorkspace(db, id);
  forgetMembersOf(id);
  forgetTokens((token) => token.workspaceId === id);
  await purgeWorkspace(env, db, id);
}

/** Deletes the person, their tokens and the workspaces that only they are in. What they share stays with the others. */
export async function deleteAccount(env: Bindings, db: Database, userId: string): Promise<void> {
  const theirsAlone: string[] = [];
  for (const workspace of await workspacesOf(db, userId)) {
    const others = await othersIn(db, workspace.id, userId);
    if (others.all === 0) theirsAlone.push(workspace.id);
    else if (others.owners === 0) throw lastOwner(`"${workspace.name}"`);
  }
  for (const id of theirsAlone) await deleteWorkspace(env, db, id);
  await deleteUser(db, userId);
  forgetPeople(({ user }) => user.id === userId);
  forgetTokens((token) => token.userId === userId);
}
