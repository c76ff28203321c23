import { pageQuerySchema } from '../../contract/common.ts';
import {
  callbackInputSchema,
  connectionInputSchema,
  connectionListSchema,
  connectReplySchema,
  disconnectReplySchema,
} from '../../contract/connections.ts';
import { listConnections } from '../../db/connections.ts';
import { named } from '../../db/paging.ts';
import { isHosted, settingsOf } from '../../runtime/settings.ts';
import { Resource } from '../http/router.ts';

export const connectionRoutes = new Resource({ tag: 'Store connections', needs: 'manage' });

connectionRoutes.add('POST /connections', {
  summary: 'Connect to a store that wants credentials',
  description:
    'Client credentials, a header or signing hold at once. For OAuth, open `authorization_url`, then post the callback.',
  body: connectionInputSchema,
  example: { kind: 'oauth', domain: 'members-only.flower-shop.local' },
  reply: [200, connectReplySchema, 'The connection, or why the store would not allow it.'],
  async handle(c) {
    const { connect } = await import('../../accounts/connections.ts');
    // Locally the pages may be open at localhost or at 127.0.0.1, and a browser keeps their storage apart.
    const origin = isHosted(c.env) ? settingsOf(c.env).CARTWRIGHT_ORIGIN : new URL(c.http.req.url).origin;
    return connect(c, c.body, origin);
  },
});

connectionRoutes.add('POST /connections/{id}/callback', {
  summary: 'Finish an OAuth sign-in',
  body: callbackInputSchema,
  example: { url: '$CALLBACK_URL' },
  reply: [200, connectReplySchema, 'The connection, or the step that failed.'],
  async handle(c) {
    const { completeOAuth } = await import('../../accounts/connections.ts');
    return completeOAuth(c, c.params.id, c.body.url);
  },
});

connectionRoutes.add('GET /connections', {
  summary: "List the workspace's store connections",
  query: pageQuerySchema,
  reply: [200, connectionListSchema, 'Newest first, without sign-ins that are still open.'],
  handle: async (c) => named('connections', await listConnections(c.db, c.caller.workspaceId, c.query)),
});

connectionRoutes.add('DELETE /connections/{id}', {
  summary: 'Remove a connection, and revoke its tokens at the store',
  reply: [200, disconnectReplySchema, 'Removed here at once, and everywhere within 30 s.'],
  async handle(c) {
    const { disconnect } = await import('../../accounts/connections.ts');
    return disconnect(c, c.params.id);
  },
});
