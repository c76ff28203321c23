import { createToken, revokeToken } from '../../accounts/tokens.ts';
import { pageQuerySchema } from '../../contract/common.ts';
import { newTokenSchema, tokenInputSchema, tokenListSchema } from '../../contract/tokens.ts';
import { named } from '../../db/paging.ts';
import { listTokens } from '../../db/tokens.ts';
import { Resource } from '../http/router.ts';

export const tokenRoutes = new Resource({ tag: 'Tokens', needs: 'manage' });

tokenRoutes.add('POST /tokens', {
  summary: 'Make an API token',
  body: tokenInputSchema,
  example: { name: 'CI', abilities: ['inspect'] },
  reply: [201, newTokenSchema, 'The token, which is stored only as a hash.'],
  handle: (c) => createToken(c.db, c.caller, c.body),
});

tokenRoutes.add('GET /tokens', {
  summary: "List the workspace's tokens",
  query: pageQuerySchema,
  reply: [200, tokenListSchema, 'Newest first.'],
  handle: async (c) => named('tokens', await listTokens(c.db, c.caller.workspaceId, c.query)),
});

tokenRoutes.add('DELETE /tokens/{id}', {
  summary: 'Revoke a token',
  reply: [204, 'Revoked here at once, and everywhere within 30 s.'],
  handle: (c) => revokeToken(c.db, c.caller.workspaceId, c.params.id),
});
