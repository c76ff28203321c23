import { createMcpHandler } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { allowToolsSchema } from '../../contract/tools.ts';
import { asObject } from '../../core/json.ts';
import { invalidInput, RequestError } from '../../core/request-error.ts';
import { type Grant, grantFor } from '../../mcp/grant.ts';
import { createServer } from '../../mcp/server.ts';
import type { ApiContext } from '../http/context.ts';
import { noteCancellation } from './cancellations.ts';
import { serviceBackend } from './service-backend.ts';

const switchSchema = z.tuple([z.stringbool()]).optional();
const querySchema = z.strictObject({
  store: z.array(z.string()).max(20).default([]),
  sandbox: switchSchema,
  allow_purchase: switchSchema,
  allow_tools: allowToolsSchema.optional(),
  workspace_id: z.unknown().optional(),
});

/** A person writes the URL into the client's settings, where no argument of a tool can reach it. */
function grantIn(c: ApiContext): Grant {
  const query = querySchema.safeParse(c.req.queries());
  if (!query.success) throw invalidInput(query.error);
  const { store, sandbox, allow_purchase, allow_tools } = query.data;
  return grantFor(store, { sandbox: sandbox?.[0], allow_purchase: allow_purchase?.[0], allow_tools }, 'url');
}

/** Answers one message from a caller who has been authorized. Nothing is kept between messages. */
export async function serveMcp(c: ApiContext): Promise<Response> {
  const grant = grantIn(c);
  const parsedBody: unknown = c.req.raw.body ? await c.req.json() : {};
  // The rate limit counts requests, and MCP has dropped batches.
  if (Array.isArray(parsedBody)) throw new RequestError(400, 'invalid_request', 'Send one message in each request.');
  const { id, method, params } = asObject(parsedBody);
  if (method === 'notifications/cancelled') noteCancellation(c, asObject(params).requestId);
  const handler = createMcpHandler(() => createServer(serviceBackend(c, id), grant));
  const response = await handler.fetch(c.req.raw, { parsedBody });
  // It names no state. It only tells apart the request ids of clients that share a token.
  if (method === 'initialize') response.headers.set('mcp-session-id', crypto.randomUUID());
  return response;
}
