import { createRoute } from '@hono/zod-openapi';
import { z } from 'zod';
import { exportQuerySchema, sessionRecordingSchema } from '../../contract/sessions.ts';
import {
  afterQuerySchema,
  type EmbeddedMessage,
  embeddedMessageSchema,
  timelinePageSchema,
  timelineQuerySchema,
} from '../../contract/timeline.ts';
import { maskCredentials } from '../../core/embedded/messages.ts';
import { toJson } from '../../core/json-text.ts';
import { MASK } from '../../core/net/secrets.ts';
import { notFound, Refusal, unsettle } from '../../core/refusal.ts';
import { sessionObject } from '../../runtime/sessions.ts';
import { confirmGrant } from '../http/grant.ts';
import { createRouter, idParams, jsonBody, jsonReply, refusals, requires } from '../http/router.ts';
import { recordingResponse } from '../session-export.ts';

export const timelineRoutes = createRouter();
const shared = { tags: ['Sessions'], ...requires('inspect') };

timelineRoutes.openapi(
  createRoute({
    ...shared,
    method: 'get',
    path: '/sessions/{id}/timeline',
    summary: 'Read a page of the timeline',
    request: { params: idParams, query: timelineQuerySchema },
    responses: { 200: jsonReply(timelinePageSchema, 'Oldest first.'), ...refusals },
  }),
  async (c) => {
    const { after, cursor, limit } = c.req.valid('query');
    const session = sessionObject(c.env, c.req.valid('param').id);
    return c.json(unsettle(await session.timeline(c.var.caller, cursor ?? after, limit)), 200);
  },
);

timelineRoutes.openapi(
  createRoute({
    ...shared,
    method: 'get',
    path: '/sessions/{id}/live',
    summary: 'Follow the timeline over a WebSocket',
    request: { params: idParams, query: afterQuerySchema },
    responses: { 101: { description: 'One event to a message: those past `after`, then each new one.' }, ...refusals },
  }),
  async (c) => {
    const session = sessionObject(c.env, c.req.valid('param').id);
    if (c.req.header('upgrade')?.toLowerCase() !== 'websocket') {
      unsettle(await session.describe(c.var.caller));
      throw new Refusal(426, 'websocket_required', 'Open this address as a WebSocket, or read the timeline in pages.');
    }
    const headers = { upgrade: 'websocket', authorization: toJson(await confirmGrant(c)) };
    const response = await session.fetch(`https://session/live?after=${c.req.valid('query').after}`, { headers });
    if (response.status === 404) throw notFound('session');
    return response;
  },
);

timelineRoutes.openapi(
  createRoute({
    ...shared,
    method: 'get',
    path: '/sessions/{id}/export',
    summary: 'Export a session',
    request: { params: idParams, query: exportQuerySchema },
    responses: {
      200: {
        description: 'A recording, or with `format=har` a HAR 1.2 log.',
        content: { 'application/json': { schema: sessionRecordingSchema } },
      },
      ...refusals,
    },
  }),
  (c) => recordingResponse(c.env, c.req.valid('param').id, c.var.caller, c.req.valid('query').format) as never,
);

timelineRoutes.openapi(
  createRoute({
    ...shared,
    method: 'post',
    path: '/sessions/{id}/embedded-messages',
    summary: 'Record a message of an embedded checkout',
    request: { params: idParams, body: jsonBody(embeddedMessageSchema) },
    responses: { 201: jsonReply(z.object({ seq: z.int() }), 'Recorded, with its credentials masked.'), ...refusals },
  }),
  async (c) => {
    const posted = c.req.valid('json');
    const masked = {
      url: posted.url.replace(/([?&]ec_auth=)[^&#]+/g, `$1${MASK}`),
      message: maskCredentials(posted.message) as EmbeddedMessage['message'],
    };
    const draft = {
      type: 'embedded_message' as const,
      at: new Date().toISOString(),
      ...posted,
      ...masked,
      exchanges: [],
    };
    return c.json(
      { seq: unsettle(await sessionObject(c.env, c.req.valid('param').id).append(c.var.caller, draft)) },
      201,
    );
  },
);
