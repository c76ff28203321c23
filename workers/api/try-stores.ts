import { createRoute } from '@hono/zod-openapi';
import { tryStoresSchema } from '../contract/status.ts';
import { settingsOf } from '../runtime/settings.ts';
import { createRouter, jsonReply } from './http/router.ts';

export const tryStoreRoutes = createRouter();

tryStoreRoutes.openapi(
  createRoute({
    tags: ['Status'],
    method: 'get',
    path: '/try-stores',
    summary: 'List the stores that the operator offers to try',
    responses: { 200: jsonReply(tryStoresSchema, 'The stores.') },
  }),
  (c) => c.json({ stores: settingsOf(c.env).CARTWRIGHT_TRY_STORES.map((domain) => ({ domain })) }, 200),
);
