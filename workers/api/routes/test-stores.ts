import { createRoute } from '@hono/zod-openapi';
import { testStoresSchema } from '../../contract/status.ts';
import { listTestStores } from '../../test-stores/directory.ts';
import { createRouter, jsonReply } from '../http/router.ts';

export const testStoreRoutes = createRouter();

testStoreRoutes.openapi(
  createRoute({
    tags: ['Status'],
    method: 'get',
    path: '/test-stores',
    summary: 'List the built-in test stores and their faults',
    responses: { 200: jsonReply(testStoresSchema, 'The two clean stores, then one entry for each fault.') },
  }),
  (c) => {
    const stores = listTestStores().map(({ domain, title, fault, expect }) => ({ domain, title, fault, expect }));
    return c.json({ stores }, 200);
  },
);
