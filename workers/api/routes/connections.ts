import { createRoute } from '@hono/zod-openapi';
import { pageQuerySchema } from '../../contract/common.ts';
import {
  callbackInputSchema,
  connectionInputSchema,
  connectionListSchema,
  connectReplySchema,
  disconnectReplySchema,
} from '../../contract/connections.ts';
import { listConnections } from '../../db/connections.ts';
import { isHosted, settingsOf } from '../../runtime/settings.ts';
import { createRouter, idParams, jsonBody, jsonReply, refusals, requires } from '../http/router.ts';

export const connectionRoutes = createRouter();
const shared = { tags: ['Store connections'], ...requires('manage') };

connectionRoutes.openapi(
  createRoute({
    ...shared,
    method: 'post',
    path: '/connections',
    summary: 'Connect to a store that wants credentials',
    description: 'A header or signing holds at once. For OAuth, open `authorization_url`, then post the callback.',
    request: { body: jsonBody(connectionInputSchema) },
    responses: {
      200: jsonReply(connectReplySchema, 'The connection, or why the store would not allow it.'),
      ...refusals,
    },
  }),
  async (c) => {
    const { connect } = await import('../../accounts/connections.ts');
    // Locally the pages may be open at localhost or at 127.0.0.1, and a browser keeps their storage apart.
    const origin = isHosted(c.env) ? settingsOf(c.env).CARTWRIGHT_ORIGIN : new URL(c.req.url).origin;
    return c.json(await connect({ env: c.env, ...c.var }, c.req.valid('json'), origin), 200);
  },
);

connectionRoutes.openapi(
  createRoute({
    ...shared,
    method: 'post',
    path: '/connections/{id}/callback',
    summary: 'Finish an OAuth sign-in',
    request: { params: idParams, body: jsonBody(callbackInputSchema) },
    responses: { 200: jsonReply(connectReplySchema, 'The connection, or the step that failed.'), ...refusals },
  }),
  async (c) => {
    const { completeOAuth } = await import('../../accounts/connections.ts');
    return c.json(await completeOAuth({ env: c.env, ...c.var }, c.req.valid('param').id, c.req.valid('json').url), 200);
  },
);

connectionRoutes.openapi(
  createRoute({
    ...shared,
    method: 'get',
    path: '/connections',
    summary: "List the workspace's store connections",
    request: { query: pageQuerySchema },
    responses: {
      200: jsonReply(connectionListSchema, 'Newest first, without sign-ins that are still open.'),
      ...refusals,
    },
  }),
  async (c) => {
    const { items, next } = await listConnections(c.var.db, c.var.caller.workspaceId, c.req.valid('query'));
    return c.json({ connections: items, next }, 200);
  },
);

connectionRoutes.openapi(
  createRoute({
    ...shared,
    method: 'delete',
    path: '/connections/{id}',
    summary: 'Remove a connection, and revoke its tokens at the store',
    request: { params: idParams },
    responses: {
      200: jsonReply(disconnectReplySchema, 'Removed here at once, and everywhere within 30 s.'),
      ...refusals,
    },
  }),
  async (c) => {
    const { disconnect } = await import('../../accounts/connections.ts');
    return c.json(await disconnect({ env: c.env, ...c.var }, c.req.valid('param').id), 200);
  },
);
