import { version } from '../../package.json';
import { toJson } from '../core/json-text.ts';
import { envelope } from './http/envelope.ts';
import { explainInterruption } from './http/interruptions.ts';
import { errorResponse, problemResponse } from './http/problem.ts';
import { databaseSession } from './http/replicas.ts';
import { createRouter } from './http/router.ts';
import { auditRoutes } from './routes/audits.ts';
import { browserRoutes } from './routes/browser.ts';
import { connectionRoutes } from './routes/connections.ts';
import { evaluationRoutes } from './routes/evals.ts';
import { inspectRoutes } from './routes/inspect.ts';
import { invitationRoutes } from './routes/invitations.ts';
import { mcpRoutes } from './routes/mcp.ts';
import { meRoutes } from './routes/me.ts';
import { modelKeyRoutes } from './routes/model-keys.ts';
import { monitorHistoryRoutes } from './routes/monitor-history.ts';
import { monitorRoutes } from './routes/monitors.ts';
import { platformProfileRoutes } from './routes/platform-profile.ts';
import { resultRoutes } from './routes/results.ts';
import { runRoutes } from './routes/runs.ts';
import { sessionRoutes } from './routes/sessions.ts';
import { settingsRoutes } from './routes/settings.ts';
import { shareRoutes } from './routes/shares.ts';
import { signInRoutes } from './routes/sign-in.ts';
import { statusRoutes } from './routes/status.ts';
import { statusPageRoutes } from './routes/status-pages.ts';
import { testRoutes } from './routes/tests.ts';
import { timelineRoutes } from './routes/timeline.ts';
import { tokenRoutes } from './routes/tokens.ts';
import { workspaceRoutes } from './routes/workspaces.ts';

const BASE = '/api/v1';

export const app = createRouter();

app.use(envelope, databaseSession);
app.onError((error, c) => errorResponse(explainInterruption(error, c.req.raw, c.var.requestId), c.var.requestId));
app.notFound((c) => {
  const detail = `No route answers ${c.req.method} at this path. ${BASE}/openapi.json lists them all.`;
  return problemResponse({ status: 404, code: 'not_found', detail });
});

app.route('/', platformProfileRoutes);
app.route('/', signInRoutes);
app.route('/', mcpRoutes);

// In the order of the API reference.
app.route(BASE, inspectRoutes.router);
app.route(BASE, browserRoutes.router);
app.route(BASE, resultRoutes.router);
app.route(BASE, sessionRoutes.router);
app.route(BASE, timelineRoutes.router);
app.route(BASE, shareRoutes.router);
app.route(BASE, auditRoutes.router);
app.route(BASE, testRoutes.router);
app.route(BASE, runRoutes.router);
app.route(BASE, evaluationRoutes.router);
app.route(BASE, modelKeyRoutes.router);
app.route(BASE, monitorRoutes.router);
app.route(BASE, monitorHistoryRoutes.router);
app.route(BASE, statusPageRoutes.router);
app.route(BASE, connectionRoutes.router);
app.route(BASE, tokenRoutes.router);
app.route(BASE, settingsRoutes.router);
app.route(BASE, meRoutes.router);
app.route(BASE, workspaceRoutes.router);
app.route(BASE, invitationRoutes.router);
app.route(BASE, statusRoutes.router);

app.openAPIRegistry.registerComponent('securitySchemes', 'token', {
  type: 'http',
  scheme: 'bearer',
  description:
    'An API token. Each route names the ability that it needs. A request that names a workspace, in the header `Cartwright-Workspace` or the parameter `workspace_id`, acts in that one or is refused.',
});

let document: string | undefined;

app.get(`${BASE}/openapi.json`, (c) => {
  const info = {
    title: 'Cartwright',
    version,
    description:
      "Inspect and test UCP stores. A store's failure is a 200 with `ok: false`; the caller's mistake is a 4xx.",
    license: { name: 'Apache-2.0' },
  };
  document ??= toJson(app.getOpenAPI31Document({ openapi: '3.1.0', info }));
  return c.body(document, 200, { 'content-type': 'application/json' });
});
