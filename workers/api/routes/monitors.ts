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
import { listMonitors } from '../../db/monitors.ts';
import {
  changeMonitor,
  checkNow,
  createMonitor,
  describeMonitor,
  ownMonitor,
  removeMonitor,
  replaceWebhookSecret,
  testWebhook,
} from '../../services/monitors.ts';
import { Resource } from '../http/router.ts';

export const monitorRoutes = new Resource({ tag: 'Monitors', needs: 'monitors' });

monitorRoutes.add('POST /monitors', {
  summary: 'Start monitoring a store',
  body: monitorInputSchema,
  example: { domain: 'flower-shop.local', interval_minutes: 15 },
  reply: [201, newMonitorSchema, 'It is due at the next tick.'],
  handle: (c) => createMonitor(c, c.body),
});

monitorRoutes.add('GET /monitors', {
  summary: 'List monitors',
  query: pageQuerySchema,
  reply: [200, monitorListSchema, 'Newest first.'],
  async handle(c) {
    const { items, next } = await listMonitors(c.db, c.caller.workspaceId, c.query);
    return { monitors: items.map((row) => describeMonitor(c.env, row)), next };
  },
});

monitorRoutes.add('GET /monitors/{id}', {
  summary: 'Read a monitor',
  reply: [200, monitorSchema, 'The monitor.'],
  handle: async (c) => describeMonitor(c.env, await ownMonitor(c, c.params.id)),
});

monitorRoutes.add('PATCH /monitors/{id}', {
  summary: 'Change a monitor',
  description: 'Naming another store deletes the history of the last.',
  body: monitorPatchSchema,
  example: { webhook_url: '$WEBHOOK_URL' },
  reply: [200, monitorSchema, 'The monitor as it now is.'],
  handle: (c) => changeMonitor(c, c.params.id, c.body),
});

monitorRoutes.add('DELETE /monitors/{id}', {
  summary: 'Delete a monitor',
  reply: [204, 'Deleted, with its history.'],
  handle: (c) => removeMonitor(c, c.params.id),
});

monitorRoutes.add('POST /monitors/{id}/run', {
  summary: 'Check now',
  reply: [200, monitorResultSchema, 'It alerts as a scheduled check would, and takes the place of the next.'],
  handle: (c) => checkNow(c, c.params.id),
});

monitorRoutes.add('POST /monitors/{id}/test', {
  summary: 'Send a test alert',
  reply: [200, alertSchema, 'How the one attempt went.'],
  handle: (c) => testWebhook(c, c.params.id),
});

monitorRoutes.add('POST /monitors/{id}/secret', {
  summary: 'Replace the webhook secret',
  reply: [200, webhookSecretSchema, 'The old secret signs nothing more.'],
  handle: async (c) => ({ webhook_secret: await replaceWebhookSecret(c, c.params.id) }),
});
