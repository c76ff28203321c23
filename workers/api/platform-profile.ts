import { Hono } from 'hono';
import { notFound } from '../core/refusal.ts';
import { platformProfile } from '../core/ucp/platform-profile.ts';
import { isVersion } from '../core/ucp/versions.ts';
import type { ApiEnv } from './http/context.ts';

/** What stores fetch to learn our version and capabilities. UCP demands that it be public and cacheable. */
export const platformProfileRoutes = new Hono<ApiEnv>().get('/profiles/:file', (c) => {
  const version = c.req.param('file').replace(/\.json$/, '');
  if (!isVersion(version)) throw notFound('platform profile');
  return c.json(platformProfile(version), 200, {
    'cache-control': 'public, max-age=300',
    'access-control-allow-origin': '*',
  });
});
