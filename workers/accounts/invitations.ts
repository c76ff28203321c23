import type { NewInvitation, Role, Workspace } from '../contract/accounts.ts';
import { notFound, RequestError } from '../core/request-error.ts';
import { DAY_MS } from '../core/time.ts';
import type { Database } from '../db/database.ts';
import { findInvitation, insertInvitation, redeemInvitation } from '../db/invitations.ts';
import { roleIn } from '../db/members.ts';
import { newId, randomSecret, sha256 } from '../runtime/ids.ts';
import { forgetPeople } from './people.ts';
import { requireRoomToOwn } from './workspaces.ts';

const LIFE_MS = 7 * DAY_MS;

function noSuchInvitation(): RequestError {
  return new RequestError(
    404,
    'not_found',
    'This invitation has been used, has expired or was withdrawn. Ask for a new one.',
  );
}

export async function invite(
  db: Database,
  origin: string,
  offer: { workspaceId: string; role: Role; createdBy: string },
): Promise<NewInvitation> {
  const id = newId('inv');
  const code = randomSecret();
  const createdAt = new Date().toISOString();
  const expiresAt = new Date(Date.now() + LIFE_MS).toISOString();
  if (!(await insertInvitation(db, { ...offer, id, codeHash: await sha256(code), createdAt, expiresAt })))
    throw notFound('workspace');
  return { id, role: offer.role, created_at: createdAt, expires_at: expiresAt, url: `${origin}/invite/${code}` };
}

export async function invitedTo(db: Database, code: string): Promise<Workspace> {
  const workspace = await findInvitation(db, await sha256(code));
  if (!workspace) throw noSuchInvitation();
  return workspace;
}

/** Someone who is already in keeps their role, and the link stays good for the person it was meant for. */
export async function acceptInvitation(db: Database, code: string, userId: string): Promise<Workspace> {
  const workspace = await invitedTo(db, code);
  const role = await roleIn(db, workspace.id, userId);
  if (role) return { ...workspace, role };
  if (workspace.role === 'owner') await requireRoomToOwn(db, userId);
  if (!(await redeemInvitation(db, await sha256(code), userId))) throw noSuchInvitation();
  forgetPeople(({ user }) => user.id === userId);
  return workspace;
}
