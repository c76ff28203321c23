import type { MiddlewareHandler } from 'hono';
import { routePath } from 'hono/route';
import { newId } from '../../runtime/ids.ts';
import { log } from '../../runtime/log.ts';
import { isHosted } from '../../runtime/settings.ts';
import type { ApiEnv } from './context.ts';

const SAFE_DEFAULTS = {
  'cache-control': 'no-store',
  'content-security-policy': "default-src 'none'; frame-ancestors 'none'",
  'referrer-policy': 'no-referrer',
  'x-content-type-options': 'nosniff',
};

// Credentials are never allowed, so another site's page can use a token but not a visitor's cookie.
const CORS = {
  'access-control-allow-origin': '*',
  'access-control-expose-headers': 'mcp-session-id, retry-after, x-request-id',
};

// Miniflare compresses as Cloudflare does, which over loopback only costs time.
const UNCOMPRESSED = { 'content-encoding': 'identity' };

const PREFLIGHT = {
  ...CORS,
  'access-control-allow-headers':
    'authorization, cartwright-workspace, content-type, mcp-method, mcp-name, mcp-protocol-version, mcp-session-id',
  'access-control-allow-methods': 'GET, POST, PUT, PATCH, DELETE',
  'access-control-max-age': '86400',
};

/** Wraps each request in its id, its log line, CORS when hosted, and the safe headers that its route did not set. */
export const envelope: MiddlewareHandler<ApiEnv> = async (c, next) => {
  const hosted = isHosted(c.env);
  if (hosted && c.req.method === 'OPTIONS') return new Response(null, { status: 204, headers: PREFLIGHT });
  const requestId = newId('req');
  const started = Date.now();
  c.set('requestId', requestId);
  await next();
  if (hosted) {
    log('request', {
      request_id: requestId,
      method: c.req.method,
      route: routePath(c, -1),
      status: c.res.status,
      duration_ms: Date.now() - started,
      workspace_id: c.var.caller?.workspaceId,
    });
  }
  if (c.res.status === 101) return;
  const { headers } = c.res;
  const defaults = {
    ...SAFE_DEFAULTS,
    ...(hosted && CORS),
    ...(c.env.LAUNCHER && UNCOMPRESSED),
    'x-request-id': requestId,
  };
  for (const [name, value] of Object.entries(defaults)) {
    if (!headers.has(name)) headers.set(name, value);
  }
  return;
};
