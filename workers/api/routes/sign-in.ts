import { Hono } from 'hono';
import { forgetPeople } from '../../accounts/people.ts';
import { SIGN_IN_INPUTS } from '../../contract/accounts.ts';
import { tryParse } from '../../core/json.ts';
import { invalidInput, RequestError } from '../../core/request-error.ts';
import { countRequest } from '../../runtime/rate-limit.ts';
import { isHosted } from '../../runtime/settings.ts';
import { readCapped } from '../http/body.ts';
import type { ApiEnv } from '../http/context.ts';
import { dropGuestCookie, signInCookie } from '../http/cookies.ts';
import { clientAddress } from '../http/identity.ts';
import { refuseOtherSites } from '../http/origin.ts';

/** better-auth's own routes: sign-up, sign-in and out, verification, reset, GitHub. */
export const signInRoutes = new Hono<ApiEnv>().on(['GET', 'POST'], '/api/auth/*', async (c) => {
  if (!isHosted(c.env)) throw new RequestError(404, 'not_found', 'Local mode has no accounts.');
  await countRequest(c.env.RATE_SIGN_IN, clientAddress(c), 'There have been too many attempts from your address.');
  const auth = await (await import('../../accounts/better-auth.ts')).createAuth(c.env);
  if (c.req.method !== 'POST') return auth.handler(c.req.raw);
  refuseOtherSites(c);
  const body = await readCapped(c.req.raw);
  const given = tryParse(body);
  const [, schema] = Object.entries(SIGN_IN_INPUTS).find(([path]) => c.req.path === `/api/auth/${path}`) ?? [];
  const refusal = given === undefined ? undefined : schema?.safeParse(given).error;
  if (refusal) throw invalidInput(refusal);
  const response = await auth.handler(new Request(c.req.raw, { body }));
  // A new password ends sign-ins other than this one.
  const own = signInCookie(c);
  if (response.ok) forgetPeople((_, cookie) => cookie === own || c.req.path.endsWith('-password'));
  if (!response.ok || !c.req.path.endsWith('/sign-out')) return response;
  // Guest work that there was no room for must not pass to the next person.
  c.res = response;
  dropGuestCookie(c);
  return c.res;
});
