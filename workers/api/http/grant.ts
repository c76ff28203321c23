import { RequestError } from '../../core/request-error.ts';
import { type Grant, grantHolds } from '../../db/access.ts';
import { openDatabase } from '../../db/database.ts';
import type { ApiContext } from './context.ts';
import { signInCookie } from './cookies.ts';

function grantOf(c: ApiContext): Grant {
  const { kind, workspaceId, tokenId = '' } = c.var.caller;
  if (kind === 'token') return { kind, workspaceId, tokenId };
  if (kind !== 'user') return { kind, workspaceId };
  // better-auth has checked the signature that follows the dot.
  return { kind, workspaceId, signInToken: /=([^.]*)/.exec(signInCookie(c) ?? '')?.[1] ?? '' };
}

/** For a socket or a long poll, which outlasts the check that let it in. Asks D1 itself, and not what is remembered. */
export async function confirmGrant(c: ApiContext): Promise<Grant> {
  const grant = grantOf(c);
  if (await grantHolds(openDatabase(c.env.DB), grant)) return grant;
  throw new RequestError(
    401,
    'unauthorized',
    'You were signed out or removed from the workspace, or the token was revoked.',
  );
}
