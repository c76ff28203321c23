import ipaddr from 'ipaddr.js';
import { guestCaller, isGuest } from '../../accounts/guests.ts';
import { lookUpPerson, type Person, rememberedPerson } from '../../accounts/people.ts';
import type { Workspace } from '../../contract/accounts.ts';
import { ABILITIES } from '../../contract/tokens.ts';
import { RequestError } from '../../core/request-error.ts';
import { type Caller, OWNER, personOf } from '../../runtime/caller.ts';
import { isHosted } from '../../runtime/settings.ts';
import type { ApiContext } from './context.ts';
import { chosenWorkspace, dropGuestCookie, readSigned, signInCookie } from './cookies.ts';

/** Who the UI's cookies say is asking: the local owner, a signed-in person, or a guest. */
export async function callerForCookies(c: ApiContext): Promise<Caller | undefined> {
  if (!isHosted(c.env)) return (await readSigned(c, 'owner')) ? OWNER : undefined;
  const person = await signedInPerson(c);
  if (person) return personCaller(person, currentWorkspace(c, person).id);
  const guestId = await readSigned(c, 'guest');
  return guestId && (await isGuest(c.env, guestId)) ? guestCaller(guestId, clientAddress(c)) : undefined;
}

export async function signedInPerson(c: ApiContext, { fresh = false } = {}): Promise<Person | undefined> {
  const cookie = signInCookie(c);
  if (!cookie) return undefined;
  const remembered = fresh ? undefined : rememberedPerson(cookie);
  // They may have joined the wanted workspace through another isolate, and must not be put in a different one.
  const wanted = namedWorkspace(c) ?? chosenWorkspace(c);
  if (remembered && (!wanted || remembered.workspaces.some(({ id }) => id === wanted))) return remembered;
  const guestId = await readSigned(c, 'guest');
  const { person, renewed } = await lookUpPerson(c.env, cookie, guestId);
  // Whoever uses this browser after they sign out is a new guest.
  if (person && guestId && !person.isGuestWorkWaiting) dropGuestCookie(c);
  for (const value of renewed) c.header('set-cookie', value, { append: true });
  return person;
}

/** The workspace that the request says it is for. A link or a socket can set no header, and uses the query, which wins. */
export function namedWorkspace(c: ApiContext): string | undefined {
  return c.req.query('workspace_id') || c.req.header('cartwright-workspace') || undefined;
}

/** Every window shares the cookie, so it decides only for a request that names none of the person's workspaces. */
export function currentWorkspace(c: ApiContext, { workspaces }: Person): Workspace {
  const find = (wanted: string | undefined): Workspace | undefined => workspaces.find(({ id }) => id === wanted);
  return find(namedWorkspace(c)) ?? find(chosenWorkspace(c)) ?? workspaces[0];
}

export function personCaller({ user, meter }: Person, workspaceId: string): Caller {
  return { kind: 'user', workspaceId, userId: user.id, abilities: ABILITIES, meter };
}

/** For routes about people, which a token cannot stand in for. */
export function requirePerson(c: ApiContext): string {
  const userId = personOf(c.var.caller);
  if (!userId) throw new RequestError(403, 'account_required', 'Only a signed-in person can do this, in hosted mode.');
  return userId;
}

/** What guests are counted by. One IPv6 customer holds a whole /64. */
export function clientAddress(c: ApiContext): string {
  const text = c.req.header('cf-connecting-ip') ?? '';
  if (!ipaddr.isValid(text)) return 'unknown';
  const address = ipaddr.process(text);
  return address.kind() === 'ipv6' ? address.toByteArray().slice(0, 8).join('.') : address.toString();
}
