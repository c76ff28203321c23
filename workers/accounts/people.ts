import type { Me, Workspace } from '../contract/accounts.ts';
import { ExpiringCache } from '../core/cache.ts';
import { clip } from '../core/text.ts';
import { type Database, openDatabase } from '../db/database.ts';
import { workspacesOf } from '../db/members.ts';
import { adoptGuestWorkspace, insertWorkspace } from '../db/workspaces.ts';
import type { Bindings } from '../runtime/bindings.ts';
import { newId } from '../runtime/ids.ts';
import { meterOf } from '../runtime/quota.ts';
import { forgetGuest } from './guests.ts';

export interface Person {
  user: NonNullable<Me['user']>;
  workspaces: [Workspace, ...Workspace[]];
  meter: string;
}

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
  const workspaces = await ensureWorkspace(openDatabase(env.DB), { id, name, email }, guestWorkspaceId);
  const person = { user: { id, name, email }, workspaces, meter: await meterOf(env, email) };
  return { person: signedIn.set(cookie, person), renewed };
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
