import {
  exportQuerySchema,
  sessionRecordingSchema,
  sharedSessionSchema,
  shareInputSchema,
  sharePreviewSchema,
  shareSchema,
} from '../../contract/sessions.ts';
import { timelinePageSchema, timelineQuerySchema } from '../../contract/timeline.ts';
import { countRequest } from '../../runtime/rate-limit.ts';
import { sessionObject } from '../../runtime/sessions.ts';
import { exportSession, sharedSession } from '../../services/sessions.ts';
import { Resource, type RouteContext } from '../http/router.ts';

export const shareRoutes = new Resource({ tag: 'Shares', needs: 'inspect' });

async function openShare(c: RouteContext<{ token: string }>): ReturnType<typeof sharedSession> {
  const reader = `share ${c.http.req.header('cf-connecting-ip')}`;
  await countRequest(c.env.RATE_GUEST, reader, 'You have read too many shared sessions.');
  return sharedSession(c, c.params.token);
}

shareRoutes.add('GET /sessions/{id}/share', {
  summary: "Preview what a session's share masks",
  reply: [200, sharePreviewSchema, 'It makes no link.'],
  handle: (c) => sessionObject(c, c.params.id).previewShare(),
});

shareRoutes.add('POST /sessions/{id}/share', {
  summary: 'Share a session',
  body: shareInputSchema,
  bodyIsOptional: true,
  reply: [200, shareSchema, 'A read-only link, the same until it is revoked.'],
  handle: async (c) => ({ url: await sessionObject(c, c.params.id).share(c.body.show) }),
});

shareRoutes.add('DELETE /sessions/{id}/share', {
  summary: "Revoke a session's share link",
  reply: [204, 'The link no longer works.'],
  handle: (c) => sessionObject(c, c.params.id).unshare(),
});

shareRoutes.add('GET /shares/{token}', {
  needs: 'nothing',
  summary: 'Read a shared session',
  reply: [200, sharedSessionSchema, 'Masked.'],
  handle: async (c) => (await openShare(c)).overview(),
});

shareRoutes.add('GET /shares/{token}/timeline', {
  needs: 'nothing',
  summary: "Read a page of a shared session's timeline",
  query: timelineQuerySchema,
  reply: [200, timelinePageSchema, 'Masked.'],
  handle: async (c) => (await openShare(c)).timeline(c.query.cursor ?? c.query.after, c.query.limit),
});

shareRoutes.add('GET /shares/{token}/export', {
  needs: 'nothing',
  summary: 'Export a shared session',
  query: exportQuerySchema,
  reply: [200, sessionRecordingSchema, 'A masked recording, or a HAR 1.2 log.'],
  handle: async (c) => exportSession(await openShare(c), c.query.format, true),
});
