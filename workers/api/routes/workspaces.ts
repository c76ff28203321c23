import { createRoute } from '@hono/zod-openapi';
import { z } from 'zod';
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
import { chooseWorkspace } from '../http/cookies.ts';
import { requirePerson } from '../http/identity.ts';
import { createRouter, idParams, jsonBody, jsonReply, refusals, requires } from '../http/router.ts';

export const workspaceRoutes = createRouter();
const shared = {
  tags: ['Accounts'],
  description: 'For a signed-in person; a token is refused.',
  ...requires('manage'),
};
const memberParams = idParams.extend({ member_id: z.string().max(128) });

workspaceRoutes.openapi(
  createRoute({
    ...shared,
    method: 'post',
    path: '/workspaces',
    summary: 'Make a workspace, and switch to it',
    request: { body: jsonBody(workspaceInputSchema) },
    responses: { 201: jsonReply(workspaceSchema, 'The workspace.'), ...refusals },
  }),
  async (c) => {
    const workspace = await createWorkspace(c.var.db, requirePerson(c), c.req.valid('json').name);
    chooseWorkspace(c, workspace.id);
    return c.json(workspace, 201);
  },
);

workspaceRoutes.openapi(
  createRoute({
    ...shared,
    method: 'patch',
    path: '/workspaces/{id}',
    summary: 'Rename a workspace',
    request: { params: idParams, body: jsonBody(workspaceInputSchema) },
    responses: { 200: jsonReply(workspaceSchema, 'The workspace.'), ...refusals },
  }),
  async (c) => {
    const { id } = c.req.valid('param');
    await requireRole(c.var.db, id, requirePerson(c), 'owner');
    return c.json(await changeWorkspaceName(c.var.db, id, c.req.valid('json').name), 200);
  },
);

workspaceRoutes.openapi(
  createRoute({
    ...shared,
    method: 'delete',
    path: '/workspaces/{id}',
    summary: 'Delete a workspace and all its data',
    request: { params: idParams },
    responses: { 204: { description: 'Deleted.' }, ...refusals },
  }),
  async (c) => {
    const { id } = c.req.valid('param');
    await requireRole(c.var.db, id, requirePerson(c), 'owner');
    await deleteWorkspace(c.env, c.var.db, id);
    return c.body(null, 204);
  },
);

workspaceRoutes.openapi(
  createRoute({
    ...shared,
    method: 'get',
    path: '/workspaces/{id}/members',
    summary: "List a workspace's members",
    request: { params: idParams, query: pageQuerySchema },
    responses: { 200: jsonReply(memberListSchema, 'Its owners and members.'), ...refusals },
  }),
  async (c) => {
    const { id } = c.req.valid('param');
    await requireRole(c.var.db, id, requirePerson(c), 'member');
    const { items, next } = await listMembers(c.var.db, id, c.req.valid('query'));
    return c.json({ members: items, next }, 200);
  },
);

workspaceRoutes.openapi(
  createRoute({
    ...shared,
    method: 'patch',
    path: '/workspaces/{id}/members/{member_id}',
    summary: "Change a member's role",
    request: { params: memberParams, body: jsonBody(memberPatchSchema) },
    responses: { 204: { description: 'Changed.' }, ...refusals },
  }),
  async (c) => {
    const { id, member_id } = c.req.valid('param');
    await requireRole(c.var.db, id, requirePerson(c), 'owner');
    await changeRole(c.var.db, id, member_id, c.req.valid('json').role);
    return c.body(null, 204);
  },
);

workspaceRoutes.openapi(
  createRoute({
    ...shared,
    method: 'delete',
    path: '/workspaces/{id}/members/{member_id}',
    summary: 'Remove a member, or leave',
    request: { params: memberParams },
    responses: { 204: { description: 'Removed, with the tokens and invitations that they made there.' }, ...refusals },
  }),
  async (c) => {
    const { id, member_id } = c.req.valid('param');
    const userId = requirePerson(c);
    await requireRole(c.var.db, id, userId, member_id === userId ? 'member' : 'owner');
    await removeMember(c.var.db, id, member_id);
    return c.body(null, 204);
  },
);
