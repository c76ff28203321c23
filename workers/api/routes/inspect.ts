import { createRoute } from '@hono/zod-openapi';
import { callInputSchema, callReplySchema } from '../../contract/call.ts';
import { discoverInputSchema, discoverReplySchema } from '../../contract/discover.ts';
import { toolsInputSchema, toolsReplySchema } from '../../contract/tools.ts';
import { callTool } from '../../core/inspect/call.ts';
import { addressOf } from '../../core/inspect/connect.ts';
import { discover } from '../../core/inspect/discover.ts';
import { listTools } from '../../core/inspect/tools.ts';
import { unsettle } from '../../core/refusal.ts';
import { keepResult } from '../../runtime/results.ts';
import { sessionObject } from '../../runtime/sessions.ts';
import { delayingStop } from '../../runtime/stopping.ts';
import { createVisitor } from '../../runtime/visitor.ts';
import { createRouter, jsonBody, jsonReply, refusals, requires } from '../http/router.ts';

export const inspectRoutes = createRouter();
const shared = { tags: ['Inspect'], method: 'post' as const, ...requires('inspect') };

inspectRoutes.openapi(
  createRoute({
    ...shared,
    path: '/inspect/discover',
    summary: "Read a store's manifest, grade it and negotiate",
    request: { body: jsonBody(discoverInputSchema) },
    responses: {
      200: jsonReply(discoverReplySchema, '`ok` means that a profile was read, whatever its grade.'),
      ...refusals,
    },
  }),
  async (c) => {
    const { db, caller } = c.var;
    const input = c.req.valid('json');
    const reply = input.session_id
      ? unsettle(await sessionObject(c.env, input.session_id).discover(caller, input))
      : await discover(input, createVisitor(c.env, caller));
    const about = { kind: 'discover', domain: reply.domain, grade: reply.health?.grade ?? null } as const;
    return c.json(await keepResult(db, caller, about, reply), 200);
  },
);

inspectRoutes.openapi(
  createRoute({
    ...shared,
    path: '/inspect/tools',
    summary: "List a store's tools and grade their schemas",
    request: { body: jsonBody(toolsInputSchema) },
    responses: { 200: jsonReply(toolsReplySchema, 'The tools, or why they could not be listed.'), ...refusals },
  }),
  async (c) => {
    const { db, caller } = c.var;
    const input = c.req.valid('json');
    const reply = input.session_id
      ? unsettle(await sessionObject(c.env, input.session_id).listTools(caller, input))
      : await listTools(input, createVisitor(c.env, caller));
    const domain = addressOf(input).host;
    return c.json(
      await keepResult(db, caller, { kind: 'tools', domain, grade: reply.quality?.grade ?? null }, reply),
      200,
    );
  },
);

inspectRoutes.openapi(
  createRoute({
    ...shared,
    path: '/inspect/call',
    summary: 'Call a tool',
    description:
      'At a real store, a call that places an order needs `allow_purchase`, and a tool of unknown effect needs its name in `allow_tools`. Otherwise the answer is 409, and the call is not sent.',
    request: { body: jsonBody(callInputSchema) },
    responses: {
      200: jsonReply(callReplySchema, 'A business outcome, such as out of stock, is `ok: true`.'),
      ...refusals,
    },
  }),
  async (c) => {
    const { caller } = c.var;
    const input = c.req.valid('json');
    if (input.session_id)
      return c.json(unsettle(await sessionObject(c.env, input.session_id).callTool(caller, input)), 200);
    const reply = await delayingStop(c.env, async (beforeWrite) => {
      if (input.transport !== 'webmcp') return callTool(input, { ...createVisitor(c.env, caller), beforeWrite });
      return (await import('../../browser/page-tools.ts')).callPageTool(c.env, caller, input, beforeWrite);
    });
    return c.json(reply, 200);
  },
);
