import type { Me, Workspace } from '../contract/accounts.ts';
import { ExpiringCache } from '../core/cache.ts';
import { clip } from '../core/text.ts';
import { type Database, openDatabase } from '../db/database.ts';
import { workspacesOf } from '../db/members.ts';
import { adoptGuestWorkspace, guestWorkspaceExists, hasHistory, insertWorkspace } from '../db/workspaces.ts';
import type { Bindings } from '../runtime/bindings.ts';
import { newId } from '../runtime/ids.ts';
import { meterOf } from '../runtime/quota.ts';
import { forgetGuest } from './guests.ts';

export interface Person {
  user: NonNullable<Me['user']>;
  workspaces: [Workspace, ...Workspace[]];
  meter: string;
  /** What they did as a guest in this browser could not be kept, since they own too many workspaces. */
  isGuestWorkWaiting: boolean;
}

/** Each workspace may keep its own monitors and connections, so there has to be an end to them. */
export const MAX_OWNED = 10;

/** By sign-in cookie. */
const signedIn = new ExpiringCache<Person>();

export function rememberedPerson(cookie: string): Person | undefined {
  return signedIn.get(cookie);
}

/** Asks better-auth who holds this cookie. `renewed` are the cookies that it wants set, to keep them signed in. */
export async function lookUpPerson(
  env: Bindings,
  cookie: string,
  guestWorkspaceId: string | undefined,
): Promise<{ person?: Person; renewed: string[] }> {
  const auth = await (await import('./better-auth.ts')).createAuth(env);
  const { response, headers } = await auth.api.getSession({ headers: new Headers({ cookie }), returnHeaders: true });
  const renewed = headers.getSetCookie();
  if (!response) return { renewed };
  const { id, name, email } = response.user;
  const db = openDatabase(env.DB);
  const isGuestWorkWaiting = guestWorkspaceId ? !(await keepGuestWork(db, id, guestWorkspaceId)) : false;
  const workspaces = await ensureWorkspace(db, { id, name, email }, guestWorkspaceId);
  const person = { user: { id, name, email }, workspaces, isGuestWorkWaiting, meter: await meterOf(env, email) };
  return { person: signedIn.set(cookie, person), renewed };
}

/**
 * What someone with an account did as a guest becomes one more workspace of theirs. It is not mixed into one that they
 * have, since other people may be in that. False when there is work to keep and no room for it.
 */
async function keepGuestWork(db: Database, userId: string, guestId: string): Promise<boolean> {
  const theirs = await workspacesOf(db, userId);
  if (theirs.length === 0 || !(await guestWorkspaceExists(db, guestId)) || !(await hasHistory(db, guestId)))
    return true;
  if (theirs.filter(({ role }) => role === 'owner').length >= MAX_OWNED) return false;
  const name = `As a guest, ${new Date().toISOString().slice(0, 10)}`;
  if (await adoptGuestWorkspace(db, guestId, name, userId)) forgetGuest(guestId);
  return true;
}

/** Everyone has a workspace. A newcomer's is the one that they used as a guest, so their sessions stay theirs. */
async function ensureWorkspace(
  db: Database,
  user: Person['user'],
  guestId: string | undefined,
): Promise<Person['workspaces']> {
  const [first, ...others] = await workspacesOf(db, user.id);
  if (first) return [first, ...others];
  const name = user.name.trim() ? `${clip(user.name.trim(), 60)}'s workspace` : 'My workspace';
  if (guestId && (await adoptGuestWorkspace(db, guestId, name, user.id))) {
    forgetGuest(guestId);
    return [{ id: guestId, name, role: 'owner' }];
  }
  const id = newId('ws');
  const isFirst = await insertWorkspace(db, id, name, user.id, 1);
  return isFirst ? [{ id, name, role: 'owner' }] : ensureWorkspace(db, user, undefined);
}

/** Makes a change hold at once in this isolate. Elsewhere it holds when the memory runs out. */
export function forgetPeople(matches: (person: Person, cookie: string) => boolean): void {
  signedIn.forget(matches);
}
