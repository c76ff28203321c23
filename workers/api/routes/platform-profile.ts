import { Hono } from 'hono';
import { notFound } from '../../core/refusal.ts';
import { PROFILE_HEADERS } from '../../core/ucp/platform-profile.ts';
import { publishedProfile } from '../../runtime/platform-key.ts';
import type { ApiEnv } from '../http/context.ts';

/** What stores fetch to learn our version and capabilities. UCP demands that it be public and cacheable. */
export const platformProfileRoutes = new Hono<ApiEnv>().get('/profiles/:path{.+}', async (c) => {
  const profile = await publishedProfile(c.env, c.req.param('path'));
  if (!profile) throw notFound('platform profile');
  return c.json(profile, 200, { ...PROFILE_HEADERS, 'access-control-allow-origin': '*' });
});
