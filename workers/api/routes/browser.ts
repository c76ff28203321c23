import {
  browserStatusSchema,
  embeddedInputSchema,
  embeddedReplySchema,
  webmcpInputSchema,
  webmcpReplySchema,
} from '../../contract/browser.ts';
import { closeOpenPage, inspectEmbedded, inspectPage, readOpenPage } from '../../services/pages.ts';
import { Resource } from '../http/router.ts';

export const browserRoutes = new Resource({ tag: 'Store pages', needs: 'inspect' });

browserRoutes.add('POST /inspect/webmcp', {
  summary: "Read the WebMCP tools of a store's page",
  description: 'Opens the page in a browser. To call a tool, use `/inspect/call` with `transport: "webmcp"`.',
  body: webmcpInputSchema,
  reply: [200, webmcpReplySchema, "The page's tools, or why it has none."],
  handle: (c) => inspectPage(c, c.body),
});

browserRoutes.add('POST /inspect/embedded', {
  summary: 'Check that a checkout can be embedded',
  description: 'Judges the framing headers, then frames the page in a browser and shakes hands. It never pays.',
  body: embeddedInputSchema,
  example: { url: '$CONTINUE_URL' },
  reply: [200, embeddedReplySchema, 'How far the handshake got.'],
  handle: (c) => inspectEmbedded(c, c.body),
});

browserRoutes.add('GET /sessions/{id}/page', {
  summary: "Look at a session's open page",
  reply: [200, webmcpReplySchema, 'The page as it is now. Nothing is recorded.'],
  handle: (c) => readOpenPage(c, c.params.id),
});

browserRoutes.add('DELETE /sessions/{id}/page', {
  summary: "Close a session's page",
  reply: [204, 'Its cookies are gone and its browser is free.'],
  handle: (c) => closeOpenPage(c, c.params.id),
});

browserRoutes.add('GET /browsers', {
  needs: 'any token',
  summary: 'See how busy the browsers are',
  reply: [200, browserStatusSchema, "The slots, the queue and the caller's place in it."],
  handle: async (c) => (await import('../../browser/client.ts')).browserStatus(c.env, c.caller),
});
