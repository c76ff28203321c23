import { createRoute } from '@hono/zod-openapi';
import { discoverInputSchema, discoverReplySchema } from '../contract/discover.ts';
import { discover } from '../core/inspect/discover.ts';
import { unsettle } from '../core/refusal.ts';
import { keepResult } from '../runtime/results.ts';
import { sessionObject } from '../runtime/sessions.ts';
import { createVisitor } from '../runtime/visitor.ts';
import { createRouter, jsonBody, jsonReply, refusals, requires } from './http/router.ts';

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
