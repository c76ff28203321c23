import { createRoute } from '@hono/zod-openapi';
import { resultListSchema, resultQuerySchema, resultSchema } from '../../contract/results.ts';
import { parseAddress } from '../../core/net/address.ts';
import { notFound } from '../../core/refusal.ts';
import { findResult, listResults } from '../../db/results.ts';
import { createRouter, idParams, jsonReply, refusals, requires } from '../http/router.ts';

export const resultRoutes = createRouter();
const shared = { tags: ['Results'], method: 'get' as const, ...requires('inspect') };

resultRoutes.openapi(
  createRoute({
    ...shared,
    path: '/results',
    summary: 'List stored results of discover and tools',
    request: { query: resultQuerySchema },
    responses: { 200: jsonReply(resultListSchema, 'Newest first. Results are kept for 30 days.'), ...refusals },
  }),
  async (c) => {
    const query = c.req.valid('query');
    const domain = query.domain && parseAddress(query.domain, 'domain').host;
    const { items, next } = await listResults(c.var.db, c.var.caller.workspaceId, { ...query, domain });
    return c.json({ results: items, next }, 200);
  },
);

resultRoutes.openapi(
  createRoute({
    ...shared,
    path: '/results/{id}',
    summary: 'Read a stored result',
    request: { params: idParams },
    responses: { 200: jsonReply(resultSchema, 'The result.'), ...refusals },
  }),
  async (c) => {
    const result = await findResult(c.var.db, c.var.caller.workspaceId, c.req.valid('param').id);
    if (!result) throw notFound('result');
    return c.json(result, 200);
  },
);
