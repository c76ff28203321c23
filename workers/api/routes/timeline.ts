import { z } from 'zod';
import { exportQuerySchema, sessionRecordingSchema } from '../../contract/sessions.ts';
import {
  afterQuerySchema,
  embeddedMessageSchema,
  timelinePageSchema,
  timelineQuerySchema,
} from '../../contract/timeline.ts';
import { toJson } from '../../core/json-text.ts';
import { notFound, RequestError } from '../../core/request-error.ts';
import { sessionObject } from '../../runtime/sessions.ts';
import { exportScenario, exportSession, recordEmbeddedMessage } from '../../services/sessions.ts';
import { confirmGrant } from '../http/grant.ts';
import { Resource } from '../http/router.ts';

export const timelineRoutes = new Resource({ tag: 'Sessions', needs: 'inspect' });

timelineRoutes.add('GET /sessions/{id}/timeline', {
  summary: 'Read a page of the timeline',
  query: timelineQuerySchema,
  reply: [200, timelinePageSchema, 'Oldest first.'],
  handle: (c) => sessionObject(c, c.params.id).timeline(c.query.cursor ?? c.query.after, c.query.limit),
});

timelineRoutes.add('GET /sessions/{id}/live', {
  summary: 'Follow the timeline over a WebSocket',
  query: afterQuerySchema,
  reply: [101, 'One event to a message: those past `after`, then each new one.'],
  async handle(c) {
    if (c.http.req.header('upgrade')?.toLowerCase() !== 'websocket') {
      await sessionObject(c, c.params.id).describe();
      throw new RequestError(
        426,
        'websocket_required',
        'Open this address as a WebSocket, or read the timeline in pages.',
      );
    }
    const headers = { upgrade: 'websocket', authorization: toJson(await confirmGrant(c.http)) };
    const session = c.env.SESSIONS.getByName(c.params.id);
    const response = await session.fetch(`https://session/live?after=${c.query.after}`, { headers });
    if (response.status === 404) throw notFound('session');
    return response;
  },
});

timelineRoutes.add('GET /sessions/{id}/export', {
  summary: 'Export a session',
  query: exportQuerySchema,
  reply: [200, sessionRecordingSchema, 'A recording, or with `format=har` a HAR 1.2 log.'],
  handle: (c) => exportSession(sessionObject(c, c.params.id), c.query.format),
});

timelineRoutes.add('GET /sessions/{id}/scenario', {
  summary: 'Save a session as a test',
  reply: [200, z.string(), 'A scenario file that makes its calls again, and expects the same answers.'],
  otherTypes: ['application/yaml'],
  handle: (c) => exportScenario(sessionObject(c, c.params.id)),
});

timelineRoutes.add('POST /sessions/{id}/embedded-messages', {
  summary: 'Record a message of an embedded checkout',
  body: embeddedMessageSchema,
  example: { url: '$CONTINUE_URL', direction: 'from_store', message: { jsonrpc: '2.0', method: 'ec.start' } },
  reply: [201, z.object({ seq: z.int() }), 'Recorded, with its credentials masked.'],
  handle: async (c) => ({ seq: await recordEmbeddedMessage(c, c.params.id, c.body) }),
});
