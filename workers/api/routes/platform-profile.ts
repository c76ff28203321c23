import { Hono } from 'hono';
import { notFound } from '../../core/request-error.ts';
import { PROFILE_HEADERS } from '../../core/ucp/platform-profile.ts';
import { receiveWebhook } from '../../core/webhooks/receive.ts';
import { publishedProfile } from '../../runtime/platform-key.ts';
import { isHosted, settingsOf } from '../../runtime/settings.ts';
import { webhookRouter } from '../../runtime/webhooks.ts';
import type { ApiEnv } from '../http/context.ts';

/** What stores fetch to learn our version and capabilities. UCP demands that it be public and cacheable. */
export const platformProfileRoutes = new Hono<ApiEnv>().get('/profiles/:path{.+}', async (c) => {
  // On this machine we have several names, and a store that used one can use it again.
  const origin = isHosted(c.env) ? settingsOf(c.env).CARTWRIGHT_ORIGIN : new URL(c.req.url).origin;
  const profile = await publishedProfile(c.env, c.req.param('path'), origin);
  if (!profile) throw notFound('platform profile');
  return c.json(profile, 200, { ...PROFILE_HEADERS, 'access-control-allow-origin': '*' });
});

platformProfileRoutes.post('/profiles/webhooks/:inbox', async ({ env, req }) => {
  const status = await receiveWebhook(webhookRouter(env), req.path, req.raw.headers, req.raw.body);
  return new Response(null, { status });
});
