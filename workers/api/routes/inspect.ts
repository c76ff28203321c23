import { callInputSchema, callReplySchema } from '../../contract/call.ts';
import { discoverInputSchema, discoverReplySchema } from '../../contract/discover.ts';
import { toolsInputSchema, toolsReplySchema } from '../../contract/tools.ts';
import { callStoreTool, discoverStore, listStoreTools } from '../../services/inspect.ts';
import { Resource } from '../http/router.ts';

export const inspectRoutes = new Resource({ tag: 'Inspect', needs: 'inspect' });

inspectRoutes.add('POST /inspect/discover', {
  summary: "Read a store's profile, grade it and negotiate",
  body: discoverInputSchema,
  reply: [200, discoverReplySchema, '`ok` means that a profile was read, whatever its grade.'],
  handle: (c) => discoverStore(c, c.body),
});

inspectRoutes.add('POST /inspect/tools', {
  summary: "List a store's tools and grade their schemas",
  body: toolsInputSchema,
  reply: [200, toolsReplySchema, 'The tools, or why they could not be listed.'],
  handle: (c) => listStoreTools(c, c.body),
});

inspectRoutes.add('POST /inspect/call', {
  summary: 'Call a tool',
  description:
    'At a real store, a call that places an order needs `allow_purchase`, and a tool of unknown effect needs its name in `allow_tools`. Otherwise the answer is 409, and the call is not sent.',
  body: callInputSchema,
  example: { domain: 'flower-shop.local', tool: 'search_catalog', arguments: { catalog: { query: 'rose' } } },
  reply: [200, callReplySchema, 'A business outcome, such as out of stock, is `ok: true`.'],
  handle: (c) => callStoreTool(c, c.body),
});
