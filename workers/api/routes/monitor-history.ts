import { createRoute } from '@hono/zod-openapi';
import { jsonObjectSchema, pageQuerySchema } from '../../contract/common.ts';
import {
  alertListSchema,
  monitorDaysSchema,
  monitorResultListSchema,
  resultsQuerySchema,
} from '../../contract/monitors.ts';
import { fromJson } from '../../core/json-text.ts';
import { notFound } from '../../core/refusal.ts';
import { listAlerts } from '../../db/monitor-alerts.ts';
import { findManifest, listDays, listMonitorResults } from '../../db/monitor-history.ts';
import { createRouter, idParams, jsonReply, refusals, requires } from '../http/router.ts';
import { ownMonitor } from './monitors.ts';

export const monitorHistoryRoutes = createRouter();
const shared = { tags: ['Monitors'], method: 'get' as const, ...requires('monitors') };

monitorHistoryRoutes.openapi(
  createRoute({
    ...shared,
    path: '/monitors/{id}/results',
    summary: "List a monitor's results",
    request: { params: idParams, query: resultsQuerySchema },
    responses: { 200: jsonReply(monitorResultListSchema, 'Newest first, for 30 days.'), ...refusals },
  }),
  async (c) => c.json(await listMonitorResults(c.var.db, (await ownMonitor(c)).id, c.req.valid('query')), 200),
);

monitorHistoryRoutes.openapi(
  createRoute({
    ...shared,
    path: '/monitors/{id}/days',
    summary: "Read a monitor's results by day",
    request: { params: idParams },
    responses: { 200: jsonReply(monitorDaysSchema, 'The last 90 days in UTC, oldest first.'), ...refusals },
  }),
  async (c) => c.json({ days: await listDays(c.var.db, (await ownMonitor(c)).id) }, 200),
);

monitorHistoryRoutes.openapi(
  createRoute({
    ...shared,
    path: '/monitors/{id}/alerts',
    summary: "List a monitor's alerts",
    request: { params: idParams, query: pageQuerySchema },
    responses: { 200: jsonReply(alertListSchema, 'Newest first, each with its delivery attempts.'), ...refusals },
  }),
  async (c) => c.json(await listAlerts(c.var.db, (await ownMonitor(c)).id, c.req.valid('query')), 200),
);

monitorHistoryRoutes.openapi(
  createRoute({
    ...shared,
    path: '/monitors/{id}/manifests/{hash}',
    summary: 'Read the manifest that a check saw',
    request: { params: idParams.extend({ hash: idParams.shape.id }) },
    responses: { 200: jsonReply(jsonObjectSchema, 'With its keys sorted.'), ...refusals },
  }),
  async (c) => {
    const manifest = await findManifest(c.var.db, (await ownMonitor(c)).id, c.req.valid('param').hash);
    if (!manifest) throw notFound('manifest');
    return c.json(fromJson(manifest), 200);
  },
);
