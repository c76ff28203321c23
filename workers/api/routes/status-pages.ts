import { createRoute } from '@hono/zod-openapi';
import { z } from 'zod';
import { statusPageSchema } from '../../contract/monitors.ts';
import { notFound } from '../../core/refusal.ts';
import { listDays } from '../../db/monitor-history.ts';
import { findPublicMonitor, type MonitorStanding } from '../../db/monitors.ts';
import { badgeSvg } from '../../monitors/badge.ts';
import { standingOf } from '../../monitors/manage.ts';
import type { ApiContext } from '../http/context.ts';
import { createRouter, jsonReply, refusals } from '../http/router.ts';

export const statusPageRoutes = createRouter();
const shared = {
  tags: ['Monitors'],
  method: 'get' as const,
  request: { params: z.object({ token: z.string().max(128) }) },
};

async function publicMonitor(c: ApiContext, token: string): Promise<MonitorStanding> {
  const monitor = await findPublicMonitor(c.var.db, token);
  if (!monitor) throw notFound('status page');
  return monitor;
}

statusPageRoutes.openapi(
  createRoute({
    ...shared,
    path: '/status-pages/{token}',
    summary: "Read a monitor's public status",
    responses: { 200: jsonReply(statusPageSchema, 'Needs no token but the one in its address.'), ...refusals },
  }),
  async (c) => {
    const monitor = await publicMonitor(c, c.req.valid('param').token);
    return c.json({ ...standingOf(monitor), days: await listDays(c.var.db, monitor.id) }, 200);
  },
);

statusPageRoutes.openapi(
  createRoute({
    ...shared,
    path: '/status-pages/{token}/badge.svg',
    summary: "Get a monitor's badge",
    responses: { 200: { description: 'An SVG image of its state and grade.' }, ...refusals },
  }),
  async (c) => {
    const svg = badgeSvg(standingOf(await publicMonitor(c, c.req.valid('param').token)));
    return c.body(svg, 200, { 'content-type': 'image/svg+xml; charset=utf-8', 'cache-control': 'no-cache' });
  },
);
