import { createRoute } from '@hono/zod-openapi';
import { guestCaller, welcomeGuest } from '../../accounts/guests.ts';
import { canSendMail } from '../../accounts/mail.ts';
import { deleteAccount, requireRole } from '../../accounts/workspaces.ts';
import { type Me, meSchema, workspaceChoiceSchema } from '../../contract/accounts.ts';
import { storedBuyerContext } from '../../runtime/buyer-context.ts';
import { type Caller, OWNER } from '../../runtime/caller.ts';
import { countRequest } from '../../runtime/rate-limit.ts';
import { isHosted, settingsOf } from '../../runtime/settings.ts';
import type { ApiContext } from '../http/context.ts';
import { chooseWorkspace, readSigned, writeSigned } from '../http/cookies.ts';
import { clientAddress, currentWorkspace, personCaller, requirePerson, signedInPerson } from '../http/identity.ts';
import { refuseOtherSites } from '../http/origin.ts';
import { createRouter, jsonBody, jsonReply, refusals, requires } from '../http/router.ts';

export const meRoutes = createRouter();
const tags = ['Accounts'];

type Visit = { caller: Caller } & Pick<Me, 'user' | 'workspace' | 'workspaces'>;

function alone(caller: Caller, name: string): Visit {
  const workspace = { id: caller.workspaceId, name, role: 'owner' as const };
  return { caller, user: null, workspace, workspaces: [workspace] };
}

async function beginVisit(c: ApiContext): Promise<Visit> {
  if (!isHosted(c.env)) {
    await writeSigned(c, 'owner', OWNER.workspaceId);
    return alone(OWNER, 'Local');
  }
  const person = await signedInPerson(c, { fresh: true });
  if (person) {
    const workspace = currentWorkspace(c, person);
    chooseWorkspace(c, workspace.id);
    return { user: person.user, workspaces: person.workspaces, workspace, caller: personCaller(person, workspace.id) };
  }
  const address = clientAddress(c);
  await countRequest(c.env.RATE_GUEST, `arrival ${address}`, 'Too many guests have come from your address.');
  const workspaceId = await welcomeGuest(c.var.db, await readSigned(c, 'guest'));
  await writeSigned(c, 'guest', workspaceId);
  return alone(guestCaller(workspaceId, address), 'Guest');
}

meRoutes.openapi(
  createRoute({
    tags,
    method: 'post',
    path: '/me/session',
    summary: 'Give the UI its cookie, and say who is using it',
    responses: {
      200: jsonReply(meSchema, 'The owner in local mode; else the signed-in person, or a guest.'),
      ...refusals,
    },
  }),
  async (c) => {
    refuseOtherSites(c);
    const { caller, ...visit } = await beginVisit(c);
    const settings = settingsOf(c.env);
    const github = Boolean(settings.CARTWRIGHT_GITHUB_CLIENT_ID && settings.CARTWRIGHT_GITHUB_CLIENT_SECRET);
    const me: Me = {
      ...visit,
      mode: settings.CARTWRIGHT_MODE,
      guest: caller.kind === 'guest',
      abilities: [...caller.abilities],
      buyer_context: await storedBuyerContext(c.env, caller),
      stores_origin: settings.CARTWRIGHT_STORES_ORIGIN,
      sign_in: { github, mail: canSendMail(settings) },
    };
    return c.json(me, 200);
  },
);

meRoutes.openapi(
  createRoute({
    tags,
    ...requires('manage'),
    method: 'put',
    path: '/me/workspace',
    summary: "Choose the workspace for this browser's requests that name none",
    request: { body: jsonBody(workspaceChoiceSchema) },
    responses: { 204: { description: 'Switched.' }, ...refusals },
  }),
  async (c) => {
    const { workspace_id } = c.req.valid('json');
    await requireRole(c.var.db, workspace_id, requirePerson(c), 'member');
    chooseWorkspace(c, workspace_id);
    return c.body(null, 204);
  },
);

meRoutes.openapi(
  createRoute({
    tags,
    ...requires('manage'),
    method: 'delete',
    path: '/me',
    summary: 'Delete your account, and the workspaces that only you are in',
    responses: { 204: { description: 'Deleted.' }, ...refusals },
  }),
  async (c) => {
    await deleteAccount(c.env, c.var.db, requirePerson(c));
    return c.body(null, 204);
  },
);
