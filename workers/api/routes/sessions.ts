import { createRoute } from '@hono/zod-openapi';
import { z } from 'zod';
import { pageQuerySchema } from '../../contract/common.ts';
import {
  createSessionInputSchema,
  fallbackFilterSchema,
  sessionListSchema,
  sessionSchema,
} from '../../contract/sessions.ts';
import { unsettle } from '../../core/refusal.ts';
import { listSessions } from '../../db/sessions.ts';
import { createSession, sessionObject } from '../../runtime/sessions.ts';
import { createRouter, idParams, jsonBody, jsonReply, refusals, requires } from '../http/router.ts';

export const sessionRoutes = createRouter();
const shared = { tags: ['Sessions'], ...requires('inspect') };

sessionRoutes.openapi(
  createRoute({
    ...shared,
    method: 'post',
    path: '/sessions',
    summary: 'Start a session',
    request: { body: { ...jsonBody(createSessionInputSchema), required: false } },
    responses: { 201: jsonReply(z.object({ id: z.string() }), 'Pass the id as `session_id`.'), ...refusals },
  }),
  async (c) => c.json({ id: await createSession(c.env, c.var.caller.workspaceId, c.req.valid('json').title) }, 201),
);

sessionRoutes.openapi(
  createRoute({
    ...shared,
    method: 'get',
    path: '/sessions',
    summary: 'List past sessions',
    request: { query: pageQuerySchema },
    responses: { 200: jsonReply(sessionListSchema, 'Newest first.'), ...refusals },
  }),
  async (c) => {
    const { items, next } = await listSessions(c.var.db, c.var.caller.workspaceId, c.req.valid('query'));
    return c.json({ sessions: items, next }, 200);
  },
);

sessionRoutes.openapi(
  createRoute({
    ...shared,
    method: 'get',
    path: '/sessions/{id}',
    summary: 'Read a session, with its held state',
    request: { params: idParams },
    responses: { 200: jsonReply(sessionSchema, 'The session.'), ...refusals },
  }),
  async (c) => c.json(unsettle(await sessionObject(c.env, c.req.valid('param').id).describe(c.var.caller)), 200),
);

sessionRoutes.openapi(
  createRoute({
    ...shared,
    method: 'delete',
    path: '/sessions/{id}',
    summary: 'Delete a session',
    request: { params: idParams },
    responses: { 204: { description: 'Deleted, with its share link.' }, ...refusals },
  }),
  async (c) => {
    unsettle(await sessionObject(c.env, c.req.valid('param').id).remove(c.var.caller));
    return c.body(null, 204);
  },
);

sessionRoutes.openapi(
  createRoute({
    ...shared,
    method: 'delete',
    path: '/sessions/{id}/holds/{hold_id}',
    summary: 'Forget a hold',
    request: { params: idParams.extend({ hold_id: idParams.shape.id }) },
    responses: { 204: { description: 'Our copy is gone. The merchant was sent nothing.' }, ...refusals },
  }),
  async (c) => {
    const { id, hold_id } = c.req.valid('param');
    unsettle(await sessionObject(c.env, id).forgetHold(c.var.caller, hold_id));
    return c.body(null, 204);
  },
);

sessionRoutes.openapi(
  createRoute({
    ...shared,
    method: 'delete',
    path: '/sessions/{id}/fallbacks',
    summary: 'Reset remembered fallbacks',
    request: { params: idParams, query: fallbackFilterSchema },
    responses: { 204: { description: 'The tools named, or all of them, will try MCP first again.' }, ...refusals },
  }),
  async (c) => {
    unsettle(await sessionObject(c.env, c.req.valid('param').id).resetFallbacks(c.var.caller, c.req.valid('query')));
    return c.body(null, 204);
  },
);
