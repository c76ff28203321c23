import { createRoute } from '@hono/zod-openapi';
import { version } from '../../../package.json';
import { statusSchema } from '../../contract/status.ts';
import { settingsOf } from '../../runtime/settings.ts';
import { createRouter, jsonReply } from '../http/router.ts';

export const statusRoutes = createRouter();

statusRoutes.openapi(
  createRoute({
    tags: ['Status'],
    method: 'get',
    path: '/status',
    summary: 'Ask whether Cartwright is ready',
    responses: { 200: jsonReply(statusSchema, 'It is ready.') },
  }),
  (c) => c.json({ ok: true, version, mode: settingsOf(c.env).CARTWRIGHT_MODE }, 200),
);
