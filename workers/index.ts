import { enforceRetention } from './accounts/purge.ts';
import { routeRequest } from './api/entry.ts';
import { errorResponse } from './api/http/problem.ts';
import { consumeJobs } from './monitors/queue.ts';
import { tickMonitors } from './monitors/tick.ts';
import type { Bindings, MonitorJob } from './runtime/bindings.ts';
import { newId } from './runtime/ids.ts';

export { BrowserPool } from '../durable-objects/browser-pool.ts';
export { Checker } from '../durable-objects/checker.ts';
// Stored objects belong to the name under which their class is exported.
export { Job as Auditor } from '../durable-objects/job.ts';
export { Session } from '../durable-objects/session.ts';
export { TestStore } from '../durable-objects/test-store.ts';
export { Usage } from '../durable-objects/usage.ts';

export default {
  fetch(request, env, ctx): Promise<Response> {
    return routeRequest(request, env, ctx).catch((error) => errorResponse(error, newId('req')));
  },
  async scheduled(controller, env): Promise<void> {
    const { scheduledTime } = controller;
    await tickMonitors(env, scheduledTime).finally(() => enforceRetention(env, new Date(scheduledTime)));
  },
  queue(batch, env): Promise<void> {
    return consumeJobs(env, batch);
  },
} satisfies ExportedHandler<Bindings, MonitorJob>;
