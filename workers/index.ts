import { enforceRetention } from './accounts/purge.ts';
import { routeRequest } from './api/entry.ts';
import { errorResponse } from './api/http/problem.ts';
import { consumeJobs } from './monitors/queue.ts';
import { tickMonitors } from './monitors/tick.ts';
import type { Bindings, MonitorJob } from './runtime/bindings.ts';
import { newId } from './runtime/ids.ts';
import { mcpSessions } from './runtime/request-context.ts';

export { BrowserPool } from '../durable-objects/browser-pool.ts';
export { Checker } from '../durable-objects/checker.ts';
// Stored objects belong to the name under which their class is exported.
export { Job as Auditor } from '../durable-objects/job.ts';
export { Session } from '../durable-objects/session.ts';
export { TestStore } from '../durable-objects/test-store.ts';
export { Usage } from '../durable-objects/usage.ts';

export default {
  fetch(request, env, ctx): Promise<Response> {
    if (mcpSessions.size > 0) ctx.waitUntil(mcpSessions.endIdle());
    return routeRequest(request, env, ctx).catch((error) => errorResponse(error, newId('req')));
  },
  async scheduled(controller, env, ctx): Promise<void> {
    ctx.waitUntil(mcpSessions.endIdle());
    const { scheduledTime } = controller;
    await tickMonitors(env, scheduledTime).finally(() => enforceRetention(env, new Date(scheduledTime)));
  },
  queue(batch, env): Promise<void> {
    return consumeJobs(env, batch);
  },
} satisfies ExportedHandler<Bindings, MonitorJob>;
