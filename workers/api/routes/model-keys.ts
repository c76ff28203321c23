import { createRoute } from '@hono/zod-openapi';
import { z } from 'zod';
import { saveModelKey } from '../../accounts/model-keys.ts';
import { modelKeyInputSchema, modelKeyListSchema, modelKeySchema, providerSchema } from '../../contract/runs.ts';
import { notFound } from '../../core/refusal.ts';
import { deleteModelKey, listModelKeys } from '../../db/model-keys.ts';
import { createRouter, jsonBody, jsonReply, refusals, requires } from '../http/router.ts';

export const modelKeyRoutes = createRouter();
const tags = ['Agent runs'];
const params = z.object({ provider: providerSchema });
const one = { tags, ...requires('manage'), path: '/model-keys/{provider}' } as const;

modelKeyRoutes.openapi(
  createRoute({
    tags,
    ...requires('agent'),
    method: 'get',
    path: '/model-keys',
    summary: 'List the providers that have a saved key',
    responses: { 200: jsonReply(modelKeyListSchema, 'The keys themselves are never shown.'), ...refusals },
  }),
  async (c) => c.json({ keys: await listModelKeys(c.var.db, c.var.caller.workspaceId) }, 200),
);

modelKeyRoutes.openapi(
  createRoute({
    ...one,
    method: 'put',
    summary: "Save a provider's key, encrypted",
    request: { params, body: jsonBody(modelKeyInputSchema) },
    responses: { 200: jsonReply(modelKeySchema, 'It replaces any earlier key for the provider.'), ...refusals },
  }),
  async (c) =>
    c.json(
      await saveModelKey(c.env, c.var.caller.workspaceId, c.req.valid('param').provider, c.req.valid('json')),
      200,
    ),
);

modelKeyRoutes.openapi(
  createRoute({
    ...one,
    method: 'delete',
    summary: "Delete a provider's saved key",
    request: { params },
    responses: { 204: { description: 'Deleted.' }, ...refusals },
  }),
  async (c) => {
    if (!(await deleteModelKey(c.var.db, c.var.caller.workspaceId, c.req.valid('param').provider)))
      throw notFound('key');
    return c.body(null, 204);
  },
);
