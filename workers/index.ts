import { enforceRetention } from './accounts/purge.ts';
import { routeRequest } from './api/front-door.ts';
import { errorResponse } from './api/http/problem.ts';
import { consumeJobs } from './monitors/consume.ts';
import type { MonitorJob } from './monitors/jobs.ts';
import { tickMonitors } from './monitors/tick.ts';
import type { Bindings } from './runtime/bindings.ts';
import { newId } from './runtime/ids.ts';

export { Auditor } from '../durable-objects/auditor/auditor.ts';
export { BrowserPool } from '../durable-objects/browser-pool.ts';
export { Checker } from '../durable-objects/checker.ts';
export { Session } from '../durable-objects/session/session.ts';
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
