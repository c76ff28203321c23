import { createRoute } from '@hono/zod-openapi';
import { z } from 'zod';
import {
  exportQuerySchema,
  sessionRecordingSchema,
  sharedSessionSchema,
  shareInputSchema,
  sharePreviewSchema,
  shareSchema,
} from '../../contract/sessions.ts';
import { timelinePageSchema, timelineQuerySchema } from '../../contract/timeline.ts';
import { notFound, unsettle } from '../../core/refusal.ts';
import { findSharedSessionId } from '../../db/sessions.ts';
import { countRequest } from '../../runtime/rate-limit.ts';
import { sessionObject } from '../../runtime/sessions.ts';
import type { ApiContext } from '../http/context.ts';
import { createRouter, idParams, jsonBody, jsonReply, refusals, requires } from '../http/router.ts';
import { recordingResponse } from '../session-export.ts';

export const shareRoutes = createRouter();
const tags = ['Shares'];
const owned = { tags, ...requires('inspect'), path: '/sessions/{id}/share', request: { params: idParams } } as const;
const params = z.object({ token: z.string().max(128) });

/** D1 only finds the session. Its object checks the token again, so a revoked link stops at once. */
async function sharedSessionId(c: ApiContext, token: string): Promise<string> {
  const reader = `share ${c.req.header('cf-connecting-ip')}`;
  await countRequest(c.env.RATE_GUEST, reader, 'You have read too many shared sessions.');
  const id = await findSharedSessionId(c.var.db, token);
  if (!id) throw notFound('share');
  return id;
}

shareRoutes.openapi(
  createRoute({
    ...owned,
    method: 'get',
    summary: "Preview what a session's share masks",
    responses: { 200: jsonReply(sharePreviewSchema, 'It makes no link.'), ...refusals },
  }),
  async (c) => c.json(unsettle(await sessionObject(c.env, c.req.valid('param').id).previewShare(c.var.caller)), 200),
);

shareRoutes.openapi(
  createRoute({
    ...owned,
    method: 'post',
    summary: 'Share a session',
    request: { params: idParams, body: { ...jsonBody(shareInputSchema), required: false } },
    responses: { 200: jsonReply(shareSchema, 'A read-only link, the same until it is revoked.'), ...refusals },
  }),
  async (c) => {
    const session = sessionObject(c.env, c.req.valid('param').id);
    return c.json({ url: unsettle(await session.share(c.var.caller, c.req.valid('json').show)) }, 200);
  },
);

shareRoutes.openapi(
  createRoute({
    ...owned,
    method: 'delete',
    summary: "Revoke a session's share link",
    responses: { 204: { description: 'The link no longer works.' }, ...refusals },
  }),
  async (c) => {
    unsettle(await sessionObject(c.env, c.req.valid('param').id).unshare(c.var.caller));
    return c.body(null, 204);
  },
);

shareRoutes.openapi(
  createRoute({
    tags,
    method: 'get',
    path: '/shares/{token}',
    summary: 'Read a shared session',
    request: { params },
    responses: { 200: jsonReply(sharedSessionSchema, 'Masked.'), ...refusals },
  }),
  async (c) => {
    const shareToken = c.req.valid('param').token;
    const session = sessionObject(c.env, await sharedSessionId(c, shareToken));
    return c.json(unsettle(await session.overview({ shareToken })), 200);
  },
);

shareRoutes.openapi(
  createRoute({
    tags,
    method: 'get',
    path: '/shares/{token}/timeline',
    summary: "Read a page of a shared session's timeline",
    request: { params, query: timelineQuerySchema },
    responses: { 200: jsonReply(timelinePageSchema, 'Masked.'), ...refusals },
  }),
  async (c) => {
    const shareToken = c.req.valid('param').token;
    const { after, cursor, limit } = c.req.valid('query');
    const session = sessionObject(c.env, await sharedSessionId(c, shareToken));
    return c.json(unsettle(await session.timeline({ shareToken }, cursor ?? after, limit)), 200);
  },
);

shareRoutes.openapi(
  createRoute({
    tags,
    method: 'get',
    path: '/shares/{token}/export',
    summary: 'Export a shared session',
    request: { params, query: exportQuerySchema },
    responses: { 200: jsonReply(sessionRecordingSchema, 'A masked recording, or a HAR 1.2 log.'), ...refusals },
  }),
  async (c) => {
    const shareToken = c.req.valid('param').token;
    const id = await sharedSessionId(c, shareToken);
    return (await recordingResponse(c.env, id, { shareToken }, c.req.valid('query').format)) as never;
  },
);
