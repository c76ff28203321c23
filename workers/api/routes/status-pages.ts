import { statusPageSchema } from '../../contract/monitors.ts';
import { notFound } from '../../core/request-error.ts';
import { listDays } from '../../db/monitor-history.ts';
import { findPublicMonitor, type MonitorWithUptime } from '../../db/monitors.ts';
import { badgeSvg } from '../../monitors/badge.ts';
import { statusOf } from '../../services/monitors.ts';
import { Resource, type RouteContext } from '../http/router.ts';

export const statusPageRoutes = new Resource({ tag: 'Monitors', needs: 'nothing' });

async function publicMonitor(c: RouteContext<{ token: string }>): Promise<MonitorWithUptime> {
  const monitor = await findPublicMonitor(c.db, c.params.token);
  if (!monitor) throw notFound('status page');
  return monitor;
}

statusPageRoutes.add('GET /status-pages/{token}', {
  summary: "Read a monitor's public status",
  reply: [200, statusPageSchema, 'Needs no token but the one in its address.'],
  async handle(c) {
    const monitor = await publicMonitor(c);
    return { ...statusOf(monitor), days: await listDays(c.db, monitor.id) };
  },
});

statusPageRoutes.add('GET /status-pages/{token}/badge.svg', {
  summary: "Get a monitor's badge",
  reply: [200, 'An SVG image of its state and grade.'],
  async handle(c) {
    const svg = badgeSvg(statusOf(await publicMonitor(c)));
    return c.http.body(svg, 200, { 'content-type': 'image/svg+xml; charset=utf-8', 'cache-control': 'no-cache' });
  },
});
