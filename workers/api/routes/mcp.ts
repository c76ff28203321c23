import { authorize } from '../http/authorize.ts';
import { problemResponse } from '../http/problem.ts';
import { createRouter } from '../http/router.ts';

export const mcpRoutes = createRouter();

mcpRoutes.post('/mcp', authorize('inspect'), async (c) => (await import('../mcp/serve.ts')).serveMcp(c));

mcpRoutes.all('/mcp', () => {
  const response = problemResponse({ status: 405, code: 'method_not_allowed', detail: 'MCP is served by POST alone.' });
  response.headers.set('allow', 'POST');
  return response;
});
