import { deleteCookie, getCookie, getSignedCookie, setCookie, setSignedCookie } from 'hono/cookie';
import { GUEST_LIFE_SECONDS } from '../../accounts/guests.ts';
import { deriveSecret } from '../../runtime/seal.ts';
import type { ApiContext } from './context.ts';

// Hono signs a cookie's value but not its name, so each kind has a key of its own.
type SignedCookie = 'owner' | 'guest';

const YEAR_SECONDS = 365 * 86_400;
const SIGN_IN_COOKIE = /(?:^|; *)((?:__Secure-)?cartwright\.session_token=[^;]+)/;

/** Cookies are not kept apart by port, and two local instances must not sign each other out. */
function nameOf(c: ApiContext, kind: string): string {
  const { port } = new URL(c.req.url);
  return port ? `cartwright_${kind}_${port}` : `cartwright_${kind}`;
}

function attributes(c: ApiContext, maxAge: number): Parameters<typeof setCookie>[3] {
  return { httpOnly: true, sameSite: 'Lax', path: '/api', secure: c.req.url.startsWith('https:'), maxAge };
}

export async function readSigned(c: ApiContext, kind: SignedCookie): Promise<string | undefined> {
  if (!c.req.header('cookie')) return undefined;
  return (await getSignedCookie(c, deriveSecret(c.env, `cookie:${kind}`), nameOf(c, kind))) || undefined;
}

export async function writeSigned(c: ApiContext, kind: SignedCookie, value: string): Promise<void> {
  const key = deriveSecret(c.env, `cookie:${kind}`);
  await setSignedCookie(c, nameOf(c, kind), value, key, attributes(c, GUEST_LIFE_SECONDS));
}

export function dropGuestCookie(c: ApiContext): void {
  deleteCookie(c, nameOf(c, 'guest'), attributes(c, 0));
}

/** better-auth's cookie, as `name=value`. */
export function signInCookie(c: ApiContext): string | undefined {
  return SIGN_IN_COOKIE.exec(c.req.header('cookie') ?? '')?.[1];
}

/** Only a preference among the person's own workspaces, so it needs no signature. */
export function chosenWorkspace(c: ApiContext): string | undefined {
  return getCookie(c, nameOf(c, 'workspace'));
}

export function chooseWorkspace(c: ApiContext, id: string): void {
  setCookie(c, nameOf(c, 'workspace'), id, attributes(c, YEAR_SECONDS));
}
