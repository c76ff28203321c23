import { createRoute } from '@hono/zod-openapi';
import { z } from 'zod';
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
import { notFound } from '../../core/refusal.ts';
import { deleteInvitation, listInvitations } from '../../db/invitations.ts';
import { settingsOf } from '../../runtime/settings.ts';
import { chooseWorkspace } from '../http/cookies.ts';
import { requirePerson } from '../http/identity.ts';
import { createRouter, idParams, jsonBody, jsonReply, refusals, requires } from '../http/router.ts';

export const invitationRoutes = createRouter();
const tags = ['Accounts'];
const shared = { tags, description: 'For a signed-in person; a token is refused.', ...requires('manage') };
const codeParams = z.object({ code: z.string().max(128) });

invitationRoutes.openapi(
  createRoute({
    ...shared,
    method: 'post',
    path: '/workspaces/{id}/invitations',
    summary: 'Make an invitation link',
    request: { params: idParams, body: jsonBody(invitationInputSchema) },
    responses: {
      201: jsonReply(newInvitationSchema, 'A link for one person, good for seven days while its maker is an owner.'),
      ...refusals,
    },
  }),
  async (c) => {
    const { id } = c.req.valid('param');
    const offer = { workspaceId: id, role: c.req.valid('json').role, createdBy: requirePerson(c) };
    await requireRole(c.var.db, id, offer.createdBy, 'owner');
    return c.json(await invite(c.var.db, settingsOf(c.env).CARTWRIGHT_ORIGIN, offer), 201);
  },
);

invitationRoutes.openapi(
  createRoute({
    ...shared,
    method: 'get',
    path: '/workspaces/{id}/invitations',
    summary: 'List the open invitations',
    request: { params: idParams, query: pageQuerySchema },
    responses: { 200: jsonReply(invitationListSchema, 'Newest first.'), ...refusals },
  }),
  async (c) => {
    const { id } = c.req.valid('param');
    await requireRole(c.var.db, id, requirePerson(c), 'owner');
    const { items, next } = await listInvitations(c.var.db, id, c.req.valid('query'));
    return c.json({ invitations: items, next }, 200);
  },
);

invitationRoutes.openapi(
  createRoute({
    ...shared,
    method: 'delete',
    path: '/workspaces/{id}/invitations/{invitation_id}',
    summary: 'Withdraw an invitation',
    request: { params: idParams.extend({ invitation_id: z.string().max(128) }) },
    responses: { 204: { description: 'Withdrawn.' }, ...refusals },
  }),
  async (c) => {
    const { id, invitation_id } = c.req.valid('param');
    await requireRole(c.var.db, id, requirePerson(c), 'owner');
    if (!(await deleteInvitation(c.var.db, id, invitation_id))) throw notFound('invitation');
    return c.body(null, 204);
  },
);

invitationRoutes.openapi(
  createRoute({
    tags,
    method: 'get',
    path: '/invitations/{code}',
    summary: 'See where an invitation leads',
    request: { params: codeParams },
    responses: { 200: jsonReply(invitationPreviewSchema, 'The workspace, and the role offered.'), ...refusals },
  }),
  async (c) => {
    const { name, role } = await invitedTo(c.var.db, c.req.valid('param').code);
    return c.json({ workspace_name: name, role }, 200);
  },
);

invitationRoutes.openapi(
  createRoute({
    ...shared,
    method: 'post',
    path: '/invitations/{code}/accept',
    summary: 'Join a workspace, and switch to it',
    request: { params: codeParams },
    responses: { 200: jsonReply(workspaceSchema, 'The workspace joined.'), ...refusals },
  }),
  async (c) => {
    const workspace = await acceptInvitation(c.var.db, c.req.valid('param').code, requirePerson(c));
    chooseWorkspace(c, workspace.id);
    return c.json(workspace, 200);
  },
);
