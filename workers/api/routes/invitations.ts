import { acceptInvitation, invite, invitedTo } from '../../accounts/invitations.ts';
import { requireRole } from '../../accounts/workspaces.ts';
import {
  invitationInputSchema,
  invitationListSchema,
  invitationPreviewSchema,
  newInvitationSchema,
  workspaceSchema,
} from '../../contract/accounts.ts';
import { pageQuerySchema } from '../../contract/common.ts';
import { notFound } from '../../core/request-error.ts';
import { deleteInvitation, listInvitations } from '../../db/invitations.ts';
import { named } from '../../db/paging.ts';
import { settingsOf } from '../../runtime/settings.ts';
import { chooseWorkspace } from '../http/cookies.ts';
import { requirePerson } from '../http/identity.ts';
import { Resource } from '../http/router.ts';

export const invitationRoutes = new Resource({
  tag: 'Accounts',
  needs: 'manage',
  forPeople: true,
  description: 'For a signed-in person; a token is refused.',
});

invitationRoutes.add('POST /workspaces/{id}/invitations', {
  summary: 'Make an invitation link',
  body: invitationInputSchema,
  example: { role: 'member' },
  reply: [201, newInvitationSchema, 'A link for one person, good for seven days while its maker is an owner.'],
  async handle(c) {
    const offer = { workspaceId: c.params.id, role: c.body.role, createdBy: requirePerson(c.http) };
    await requireRole(c.db, c.params.id, offer.createdBy, 'owner');
    return invite(c.db, settingsOf(c.env).CARTWRIGHT_ORIGIN, offer);
  },
});

invitationRoutes.add('GET /workspaces/{id}/invitations', {
  summary: 'List the open invitations',
  query: pageQuerySchema,
  reply: [200, invitationListSchema, 'Newest first.'],
  async handle(c) {
    await requireRole(c.db, c.params.id, requirePerson(c.http), 'owner');
    return named('invitations', await listInvitations(c.db, c.params.id, c.query));
  },
});

invitationRoutes.add('DELETE /workspaces/{id}/invitations/{invitation_id}', {
  summary: 'Withdraw an invitation',
  reply: [204, 'Withdrawn.'],
  async handle(c) {
    await requireRole(c.db, c.params.id, requirePerson(c.http), 'owner');
    if (!(await deleteInvitation(c.db, c.params.id, c.params.invitation_id))) throw notFound('invitation');
  },
});

invitationRoutes.add('GET /invitations/{code}', {
  needs: 'nothing',
  description: undefined,
  summary: 'See where an invitation leads',
  reply: [200, invitationPreviewSchema, 'The workspace, and the role offered.'],
  async handle(c) {
    const { name, role } = await invitedTo(c.db, c.params.code);
    return { workspace_name: name, role };
  },
});

invitationRoutes.add('POST /invitations/{code}/accept', {
  summary: 'Join a workspace, and switch to it',
  reply: [200, workspaceSchema, 'The workspace joined.'],
  async handle(c) {
    const workspace = await acceptInvitation(c.db, c.params.code, requirePerson(c.http));
    chooseWorkspace(c.http, workspace.id);
    return workspace;
  },
});
