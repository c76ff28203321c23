import { getSignedCookie, setSignedCookie } from 'hono/cookie';
import { type Caller, OWNER } from '../../runtime/caller.ts';
import { deriveSecret } from '../../runtime/seal.ts';
import { isHosted } from '../../runtime/settings.ts';
import type { ApiContext } from './context.ts';

export async function callerForCookies(c: ApiContext): Promise<Caller | undefined> {
  if (isHosted(c.env)) return undefined;
  const value = await getSignedCookie(c, await deriveSecret(c.env, 'cookies'), 'cartwright_owner');
  return value ? OWNER : undefined;
}

export async function signInOwner(c: ApiContext): Promise<void> {
  const options = { httpOnly: true, sameSite: 'Lax', path: '/api' } as const;
  await setSignedCookie(c, 'cartwright_owner', 'owner', await deriveSecret(c.env, 'cookies'), options);
}
