import { createRoute } from '@hono/zod-openapi';
import { createToken, revokeToken } from '../../accounts/tokens.ts';
import { pageQuerySchema } from '../../contract/common.ts';
import { newTokenSchema, tokenInputSchema, tokenListSchema } from '../../contract/tokens.ts';
import { listTokens } from '../../db/tokens.ts';
import { createRouter, idParams, jsonBody, jsonReply, refusals, requires } from '../http/router.ts';

export const tokenRoutes = createRouter();
const shared = { tags: ['Tokens'], ...requires('manage') };

tokenRoutes.openapi(
  createRoute({
    ...shared,
    method: 'post',
    path: '/tokens',
    summary: 'Make an API token',
    request: { body: jsonBody(tokenInputSchema) },
    responses: { 201: jsonReply(newTokenSchema, 'The token, which is stored only as a hash.'), ...refusals },
  }),
  async (c) => c.json(await createToken(c.var.db, c.var.caller, c.req.valid('json')), 201),
);

tokenRoutes.openapi(
  createRoute({
    ...shared,
    method: 'get',
    path: '/tokens',
    summary: "List the workspace's tokens",
    request: { query: pageQuerySchema },
    responses: { 200: jsonReply(tokenListSchema, 'Newest first.'), ...refusals },
  }),
  async (c) => {
    const { items, next } = await listTokens(c.var.db, c.var.caller.workspaceId, c.req.valid('query'));
    return c.json({ tokens: items, next }, 200);
  },
);

tokenRoutes.openapi(
  createRoute({
    ...shared,
    method: 'delete',
    path: '/tokens/{id}',
    summary: 'Revoke a token',
    request: { params: idParams },
    responses: { 204: { description: 'Revoked here at once, and everywhere within 30 s.' }, ...refusals },
  }),
  async (c) => {
    await revokeToken(c.var.db, c.var.caller.workspaceId, c.req.valid('param').id);
    return c.body(null, 204);
  },
);
