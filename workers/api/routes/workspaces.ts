import {
  changeRole,
  changeWorkspaceName,
  createWorkspace,
  deleteWorkspace,
  removeMember,
  requireRole,
} from '../../accounts/workspaces.ts';
import { memberListSchema, memberPatchSchema, workspaceInputSchema, workspaceSchema } from '../../contract/accounts.ts';
import { pageQuerySchema } from '../../contract/common.ts';
import { listMembers } from '../../db/members.ts';
import { named } from '../../db/paging.ts';
import { chooseWorkspace } from '../http/cookies.ts';
import { requirePerson } from '../http/identity.ts';
import { Resource } from '../http/router.ts';

export const workspaceRoutes = new Resource({
  tag: 'Accounts',
  needs: 'manage',
  forPeople: true,
  description: 'For a signed-in person; a token is refused.',
});

workspaceRoutes.add('POST /workspaces', {
  summary: 'Make a workspace, and switch to it',
  body: workspaceInputSchema,
  example: { name: 'Staging' },
  reply: [201, workspaceSchema, 'The workspace.'],
  async handle(c) {
    const workspace = await createWorkspace(c.db, requirePerson(c.http), c.body.name);
    chooseWorkspace(c.http, workspace.id);
    return workspace;
  },
});

workspaceRoutes.add('PATCH /workspaces/{id}', {
  summary: 'Rename a workspace',
  body: workspaceInputSchema,
  example: { name: 'Production' },
  reply: [200, workspaceSchema, 'The workspace.'],
  async handle(c) {
    await requireRole(c.db, c.params.id, requirePerson(c.http), 'owner');
    return changeWorkspaceName(c.db, c.params.id, c.body.name);
  },
});

workspaceRoutes.add('DELETE /workspaces/{id}', {
  summary: 'Delete a workspace and all its data',
  reply: [204, 'Deleted.'],
  async handle(c) {
    await requireRole(c.db, c.params.id, requirePerson(c.http), 'owner');
    await deleteWorkspace(c.env, c.db, c.params.id);
  },
});

workspaceRoutes.add('GET /workspaces/{id}/members', {
  summary: "List a workspace's members",
  query: pageQuerySchema,
  reply: [200, memberListSchema, 'Its owners and members.'],
  async handle(c) {
    await requireRole(c.db, c.params.id, requirePerson(c.http), 'member');
    return named('members', await listMembers(c.db, c.params.id, c.query));
  },
});

workspaceRoutes.add('PATCH /workspaces/{id}/members/{member_id}', {
  summary: "Change a member's role",
  body: memberPatchSchema,
  example: { role: 'owner' },
  reply: [204, 'Changed.'],
  async handle(c) {
    await requireRole(c.db, c.params.id, requirePerson(c.http), 'owner');
    await changeRole(c.db, c.params.id, c.params.member_id, c.body.role);
  },
});

workspaceRoutes.add('DELETE /workspaces/{id}/members/{member_id}', {
  summary: 'Remove a member, or leave',
  reply: [204, 'Removed, with the tokens and invitations that they made there.'],
  async handle(c) {
    const userId = requirePerson(c.http);
    await requireRole(c.db, c.params.id, userId, c.params.member_id === userId ? 'member' : 'owner');
    await removeMember(c.db, c.params.id, c.params.member_id);
  },
});
