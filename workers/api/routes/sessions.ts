import { z } from 'zod';
import { pageQuerySchema } from '../../contract/common.ts';
import {
  createSessionInputSchema,
  fallbackFilterSchema,
  sessionListSchema,
  sessionSchema,
} from '../../contract/sessions.ts';
import { parseAddress } from '../../core/http/address.ts';
import { named } from '../../db/paging.ts';
import { listSessions } from '../../db/sessions.ts';
import { sessionObject } from '../../runtime/sessions.ts';
import { createSession } from '../../services/sessions.ts';
import { Resource } from '../http/router.ts';

export const sessionRoutes = new Resource({ tag: 'Sessions', needs: 'inspect' });

sessionRoutes.add('POST /sessions', {
  summary: 'Start a session',
  body: createSessionInputSchema,
  example: { title: 'Checkout on staging' },
  bodyIsOptional: true,
  reply: [201, z.object({ id: z.string() }), 'Pass the id as `session_id`.'],
  handle: async (c) => ({ id: await createSession(c, c.body.title) }),
});

sessionRoutes.add('GET /sessions', {
  summary: 'List past sessions',
  description: "Those of an evaluation's trials are left out, unless they are shared.",
  query: pageQuerySchema,
  reply: [200, sessionListSchema, 'Newest first.'],
  handle: async (c) => named('sessions', await listSessions(c.db, c.caller.workspaceId, c.query)),
});

sessionRoutes.add('GET /sessions/{id}', {
  summary: 'Read a session, with its held state',
  reply: [200, sessionSchema, 'The session.'],
  handle: (c) => sessionObject(c, c.params.id).describe(),
});

sessionRoutes.add('DELETE /sessions/{id}', {
  summary: 'Delete a session',
  reply: [204, 'Deleted, with its share link.'],
  handle: (c) => sessionObject(c, c.params.id).remove(),
});

sessionRoutes.add('DELETE /sessions/{id}/holds/{hold_id}', {
  summary: 'Forget a hold',
  reply: [204, 'Our copy is gone. The merchant was sent nothing.'],
  handle: (c) => sessionObject(c, c.params.id).forgetHold(c.params.hold_id),
});

sessionRoutes.add('DELETE /sessions/{id}/fallbacks', {
  summary: 'Reset remembered fallbacks',
  query: fallbackFilterSchema,
  reply: [204, 'The tools named, or all of them, will try MCP first again.'],
  handle(c) {
    const merchant = c.query.merchant && parseAddress(c.query.merchant, 'merchant').host;
    return sessionObject(c, c.params.id).resetFallbacks({ ...c.query, merchant });
  },
});
