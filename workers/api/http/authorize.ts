import type { MiddlewareHandler } from 'hono';
import { canSendMail } from '../../accounts/mail.ts';
import { callerForToken } from '../../accounts/tokens.ts';
import type { Ability } from '../../contract/tokens.ts';
import { RequestError } from '../../core/request-error.ts';
import type { Caller } from '../../runtime/caller.ts';
import { countRequest } from '../../runtime/rate-limit.ts';
import { isHosted, settingsOf } from '../../runtime/settings.ts';
import { readJsonBody } from './body.ts';
import type { ApiContext, ApiEnv } from './context.ts';
import { confirmGrant } from './grant.ts';
import { callerForCookies, clientAddress, namedWorkspace } from './identity.ts';
import { refuseOtherSites } from './origin.ts';

/** Finds out who is asking, checks that they may and are not too fast, and only then reads what they sent. */
export function authorize(ability: Ability | undefined): MiddlewareHandler<ApiEnv> {
  return async (c, next) => {
    const caller = await identify(c);
    refuseOtherWorkspaces(c, caller);
    if (ability && !caller.abilities.includes(ability)) {
      throw caller.kind === 'guest'
        ? new RequestError(403, 'sign_in_required', 'Guests cannot do this. Sign up or sign in first.')
        : new RequestError(403, 'ability_missing', `This token lacks the "${ability}" ability.`);
    }
    const limiter = caller.kind === 'guest' ? c.env.RATE_GUEST : c.env.RATE_CALLER;
    await countRequest(limiter, caller.tokenId ?? caller.userId ?? caller.meter, 'You have sent too many requests.');
    const isUnproven = caller.userId !== null && !canSendMail(settingsOf(c.env));
    c.set('caller', isUnproven ? { ...caller, network: clientAddress(c) } : caller);
    await readJsonBody(c);
    await next();
    // A long poll may end well after its caller lost access.
    if (c.req.query('wait')) await confirmGrant(c);
  };
}

function refuseOtherWorkspaces(c: ApiContext, caller: Caller): void {
  const named = namedWorkspace(c);
  if (!named || named === caller.workspaceId) return;
  const detail = c.req.header('authorization')
    ? 'This token belongs to another workspace than the one that the request names.'
    : 'You are no longer in this workspace, or have signed in or out in another window. Reload the page.';
  throw new RequestError(403, 'wrong_workspace', detail);
}

async function identify(c: ApiContext): Promise<Caller> {
  const authorization = c.req.header('authorization');
  if (authorization === undefined) {
    const caller = await callerForCookies(c);
    if (!caller)
      throw new RequestError(401, 'unauthorized', 'Send an API token in the header Authorization: Bearer TOKEN.');
    refuseOtherSites(c);
    return caller;
  }
  if (!isHosted(c.env)) refuseOtherSites(c);
  const token = /^Bearer +(.+)$/i.exec(authorization)?.[1];
  const caller = token && (await callerForToken(c.env, token, c.executionCtx));
  if (!caller) throw new RequestError(401, 'unauthorized', 'This token is unknown, expired or revoked.');
  return caller;
}
