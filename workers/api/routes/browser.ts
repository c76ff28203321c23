import { createRoute } from '@hono/zod-openapi';
import {
  browserStatusSchema,
  embeddedInputSchema,
  embeddedReplySchema,
  webmcpInputSchema,
  webmcpReplySchema,
} from '../../contract/browser.ts';
import { notFound, unsettle } from '../../core/refusal.ts';
import { sessionObject } from '../../runtime/sessions.ts';
import { createRouter, idParams, jsonBody, jsonReply, refusals, requires } from '../http/router.ts';

export const browserRoutes = createRouter();
const shared = { tags: ['Store pages'], ...requires('inspect') };

browserRoutes.openapi(
  createRoute({
    ...shared,
    method: 'post',
    path: '/inspect/webmcp',
    summary: "Read the WebMCP tools of a store's page",
    description: 'Opens the page in a browser. To call a tool, use `/inspect/call` with `transport: "webmcp"`.',
    request: { body: jsonBody(webmcpInputSchema) },
    responses: { 200: jsonReply(webmcpReplySchema, "The page's tools, or why it has none."), ...refusals },
  }),
  async (c) => {
    const { inspectPage } = await import('../../browser/visits.ts');
    return c.json(await inspectPage(c.env, c.var.caller, c.req.valid('json')), 200);
  },
);

browserRoutes.openapi(
  createRoute({
    ...shared,
    method: 'post',
    path: '/inspect/embedded',
    summary: 'Check that a checkout can be embedded',
    description: 'Judges the framing headers, then frames the page in a browser and shakes hands. It never pays.',
    request: { body: jsonBody(embeddedInputSchema) },
    responses: { 200: jsonReply(embeddedReplySchema, 'How far the handshake got.'), ...refusals },
  }),
  async (c) => {
    const { inspectEmbedded } = await import('../../browser/visits.ts');
    return c.json(await inspectEmbedded(c.env, c.var.caller, c.req.valid('json')), 200);
  },
);

browserRoutes.openapi(
  createRoute({
    ...shared,
    method: 'get',
    path: '/sessions/{id}/page',
    summary: "Look at a session's open page",
    request: { params: idParams },
    responses: { 200: jsonReply(webmcpReplySchema, 'The page as it is now. Nothing is recorded.'), ...refusals },
  }),
  async (c) => {
    const { peekAtPage } = await import('../../browser/page-tools.ts');
    const page = await peekAtPage(c.env, c.var.caller, c.req.valid('param').id);
    if (!page) throw notFound('open page');
    return c.json(page, 200);
  },
);

browserRoutes.openapi(
  createRoute({
    ...shared,
    method: 'delete',
    path: '/sessions/{id}/page',
    summary: "Close a session's page",
    request: { params: idParams },
    responses: { 204: { description: 'Its cookies are gone and its browser is free.' }, ...refusals },
  }),
  async (c) => {
    const { id } = c.req.valid('param');
    unsettle(await sessionObject(c.env, id).describe(c.var.caller));
    const { closePage } = await import('../../browser/client.ts');
    await closePage(c.env, c.var.caller, id);
    return c.body(null, 204);
  },
);

browserRoutes.openapi(
  createRoute({
    ...shared,
    ...requires(),
    method: 'get',
    path: '/browsers',
    summary: 'See how busy the browsers are',
    responses: {
      200: jsonReply(browserStatusSchema, "The slots, the queue and the caller's place in it."),
      ...refusals,
    },
  }),
  async (c) => {
    const { browserStatus } = await import('../../browser/client.ts');
    return c.json(await browserStatus(c.env, c.var.caller), 200);
  },
);
