import { ExpiringCache } from '../core/cache.ts';
import { limits } from '../core/limits.ts';
import { type Database, openDatabase } from '../db/database.ts';
import { extendGuestWorkspace, guestWorkspaceExists, insertGuestWorkspace } from '../db/workspaces.ts';
import type { Bindings } from '../runtime/bindings.ts';
import type { Caller } from '../runtime/caller.ts';
import { newId } from '../runtime/ids.ts';

export const GUEST_LIFE_SECONDS = limits.retentionDays * 86_400;

const known = new ExpiringCache<boolean>();

export function guestCaller(workspaceId: string, address: string): Caller {
  return { kind: 'guest', workspaceId, userId: null, abilities: ['inspect', 'agent'], meter: `guest ${address}` };
}

/** False once the workspace has expired or become someone's own, so that an old guest cookie opens nothing. */
export async function isGuest(env: Bindings, workspaceId: string): Promise<boolean> {
  return (
    known.get(workspaceId) ?? known.set(workspaceId, await guestWorkspaceExists(openDatabase(env.DB), workspaceId))
  );
}

export function forgetGuest(workspaceId: string): void {
  known.set(workspaceId, false);
}

/** The guest's workspace, kept for another 30 days, or a new one. */
export async function welcomeGuest(db: Database, workspaceId: string | undefined): Promise<string> {
  const expiresAt = new Date(Date.now() + GUEST_LIFE_SECONDS * 1000).toISOString();
  if (workspaceId && (await extendGuestWorkspace(db, workspaceId, expiresAt))) return workspaceId;
  const id = newId('ws');
  await insertGuestWorkspace(db, id, expiresAt);
  return id;
}
