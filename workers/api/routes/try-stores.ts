import { createRoute } from '@hono/zod-openapi';
import { tryStoresSchema } from '../../contract/status.ts';
import { offeredStores } from '../../monitors/try-stores.ts';
import { createRouter, jsonReply } from '../http/router.ts';

export const tryStoreRoutes = createRouter();

tryStoreRoutes.openapi(
  createRoute({
    tags: ['Status'],
    method: 'get',
    path: '/try-stores',
    summary: 'List the stores that the operator offers to try',
    responses: { 200: jsonReply(tryStoresSchema, 'Those whose last check passed.') },
  }),
  async (c) => c.json({ stores: await offeredStores(c.env, c.var.db) }, 200),
);
