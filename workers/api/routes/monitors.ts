import { createRoute } from '@hono/zod-openapi';
import { pageQuerySchema } from '../../contract/common.ts';
import {
  alertSchema,
  monitorInputSchema,
  monitorListSchema,
  monitorPatchSchema,
  monitorResultSchema,
  monitorSchema,
  newMonitorSchema,
  webhookSecretSchema,
} from '../../contract/monitors.ts';
import { notFound, Refusal, unsettle } from '../../core/refusal.ts';
import { deleteMonitor, findMonitor, listMonitors, type MonitorStanding } from '../../db/monitors.ts';
import { checkerFor } from '../../monitors/jobs.ts';
import { changeMonitor, createMonitor, describeMonitor, replaceWebhookSecret } from '../../monitors/manage.ts';
import { spendQuota } from '../../runtime/quota.ts';
import type { ApiContext } from '../http/context.ts';
import { createRouter, idParams, jsonBody, jsonReply, refusals, requires } from '../http/router.ts';

export const monitorRoutes = createRouter();
const shared = { tags: ['Monitors'], ...requires('monitors') };

export async function ownMonitor(c: ApiContext): Promise<MonitorStanding> {
  const monitor = await findMonitor(c.var.db, c.var.caller.workspaceId, c.req.param('id') ?? '');
  if (!monitor) throw notFound('monitor');
  return monitor;
}

monitorRoutes.openapi(
  createRoute({
    ...shared,
    method: 'post',
    path: '/monitors',
    summary: 'Start monitoring a store',
    request: { body: jsonBody(monitorInputSchema) },
    responses: { 201: jsonReply(newMonitorSchema, 'It is due at the next tick.'), ...refusals },
  }),
  async (c) => c.json(await createMonitor(c.env, c.var.db, c.var.caller.workspaceId, c.req.valid('json')), 201),
);

monitorRoutes.openapi(
  createRoute({
    ...shared,
    method: 'get',
    path: '/monitors',
    summary: 'List monitors',
    request: { query: pageQuerySchema },
    responses: { 200: jsonReply(monitorListSchema, 'Newest first.'), ...refusals },
  }),
  async (c) => {
    const { items, next } = await listMonitors(c.var.db, c.var.caller.workspaceId, c.req.valid('query'));
    return c.json({ monitors: await Promise.all(items.map((row) => describeMonitor(c.env, row))), next }, 200);
  },
);

monitorRoutes.openapi(
  createRoute({
    ...shared,
    method: 'get',
    path: '/monitors/{id}',
    summary: 'Read a monitor',
    request: { params: idParams },
    responses: { 200: jsonReply(monitorSchema, 'The monitor.'), ...refusals },
  }),
  async (c) => c.json(await describeMonitor(c.env, await ownMonitor(c)), 200),
);

monitorRoutes.openapi(
  createRoute({
    ...shared,
    method: 'patch',
    path: '/monitors/{id}',
    summary: 'Change a monitor',
    request: { params: idParams, body: jsonBody(monitorPatchSchema) },
    responses: { 200: jsonReply(monitorSchema, 'The monitor as it now is.'), ...refusals },
  }),
  async (c) => c.json(await changeMonitor(c.env, c.var.db, await ownMonitor(c), c.req.valid('json')), 200),
);

monitorRoutes.openapi(
  createRoute({
    ...shared,
    method: 'delete',
    path: '/monitors/{id}',
    summary: 'Delete a monitor',
    request: { params: idParams },
    responses: { 204: { description: 'Deleted, with its history.' }, ...refusals },
  }),
  async (c) => {
    if (!(await deleteMonitor(c.var.db, c.var.caller.workspaceId, c.req.valid('param').id))) throw notFound('monitor');
    return c.body(null, 204);
  },
);

monitorRoutes.openapi(
  createRoute({
    ...shared,
    method: 'post',
    path: '/monitors/{id}/run',
    summary: 'Check now',
    request: { params: idParams },
    responses: {
      200: jsonReply(monitorResultSchema, 'It alerts as a scheduled check would, and takes the place of the next.'),
      ...refusals,
    },
  }),
  async (c) => {
    const { id, depth } = await ownMonitor(c);
    if (depth === 'audit') await spendQuota(c.env, c.var.caller, 'runs', 1);
    return c.json(unsettle(await checkerFor(c.env, id).checkNow(id)), 200);
  },
);

monitorRoutes.openapi(
  createRoute({
    ...shared,
    method: 'post',
    path: '/monitors/{id}/test',
    summary: 'Send a test alert',
    request: { params: idParams },
    responses: { 200: jsonReply(alertSchema, 'How the one attempt went.'), ...refusals },
  }),
  async (c) => {
    const monitor = await ownMonitor(c);
    if (!monitor.webhookUrl) throw new Refusal(409, 'no_webhook', 'This monitor has no webhook_url to send to.');
    const { sendTestAlert } = await import('../../monitors/deliver.ts');
    return c.json(await sendTestAlert(c.env, monitor), 200);
  },
);

monitorRoutes.openapi(
  createRoute({
    ...shared,
    method: 'post',
    path: '/monitors/{id}/secret',
    summary: 'Replace the webhook secret',
    request: { params: idParams },
    responses: { 200: jsonReply(webhookSecretSchema, 'The old secret signs nothing more.'), ...refusals },
  }),
  async (c) => c.json({ webhook_secret: await replaceWebhookSecret(c.env, c.var.db, (await ownMonitor(c)).id) }, 200),
);
