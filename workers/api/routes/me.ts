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
import { Resource } from '../http/router.ts';

export const meRoutes = new Resource({ tag: 'Accounts', needs: 'manage' });

type Identity = { caller: Caller } & Pick<Me, 'user' | 'workspace' | 'workspaces' | 'guest_work_waiting'>;

function alone(caller: Caller, name: string): Identity {
  const workspace = { id: caller.workspaceId, name, role: 'owner' as const };
  return { caller, user: null, workspace, workspaces: [workspace], guest_work_waiting: false };
}

async function identify(c: ApiContext): Promise<Identity> {
  if (!isHosted(c.env)) {
    await writeSigned(c, 'owner', OWNER.workspaceId);
    return alone(OWNER, 'Local');
  }
  const person = await signedInPerson(c, { fresh: true });
  if (person) {
    const workspace = currentWorkspace(c, person);
    chooseWorkspace(c, workspace.id);
    const { user, workspaces, isGuestWorkWaiting: guest_work_waiting } = person;
    return { user, workspaces, workspace, guest_work_waiting, caller: personCaller(person, workspace.id) };
  }
  const address = clientAddress(c);
  await countRequest(c.env.RATE_GUEST, `arrival ${address}`, 'Too many guests have come from your address.');
  const workspaceId = await welcomeGuest(c.var.db, await readSigned(c, 'guest'));
  await writeSigned(c, 'guest', workspaceId);
  return alone(guestCaller(workspaceId, address), 'Guest');
}

meRoutes.add('POST /me/session', {
  needs: 'nothing',
  summary: 'Give the UI its cookie, and say who is using it',
  reply: [200, meSchema, 'The owner in local mode; else the signed-in person, or a guest.'],
  async handle(c) {
    refuseOtherSites(c.http);
    const { caller, ...identity } = await identify(c.http);
    const settings = settingsOf(c.env);
    const github = Boolean(settings.CARTWRIGHT_GITHUB_CLIENT_ID && settings.CARTWRIGHT_GITHUB_CLIENT_SECRET);
    const me: Me = {
      ...identity,
      mode: settings.CARTWRIGHT_MODE,
      guest: caller.kind === 'guest',
      abilities: [...caller.abilities],
      buyer_context: await storedBuyerContext(c.env, caller),
      stores_origin: settings.CARTWRIGHT_STORES_ORIGIN,
      sign_in: { github, mail: canSendMail(settings) },
    };
    return me;
  },
});

meRoutes.add('PUT /me/workspace', {
  forPeople: true,
  summary: "Choose the workspace for this browser's requests that name none",
  body: workspaceChoiceSchema,
  example: { workspace_id: '$WORKSPACE_ID' },
  reply: [204, 'Switched.'],
  async handle(c) {
    const { workspace_id } = c.body;
    await requireRole(c.db, workspace_id, requirePerson(c.http), 'member');
    chooseWorkspace(c.http, workspace_id);
  },
});

meRoutes.add('DELETE /me', {
  forPeople: true,
  summary: 'Delete your account, and the workspaces that only you are in',
  reply: [204, 'Deleted.'],
  handle: (c) => deleteAccount(c.env, c.db, requirePerson(c.http)),
});
