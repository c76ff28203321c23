import { z } from 'zod';
import { saveModelKey } from '../../accounts/model-keys.ts';
import { modelKeyInputSchema, modelKeyListSchema, modelKeySchema, providerSchema } from '../../contract/runs.ts';
import { notFound } from '../../core/request-error.ts';
import { deleteModelKey, listModelKeys } from '../../db/model-keys.ts';
import { Resource } from '../http/router.ts';

export const modelKeyRoutes = new Resource({ tag: 'Agent runs', needs: 'manage' });
const params = z.object({ provider: providerSchema });

modelKeyRoutes.add('GET /model-keys', {
  needs: 'agent',
  summary: 'List the providers that have a saved key',
  reply: [200, modelKeyListSchema, 'The keys themselves are never shown.'],
  handle: async (c) => ({ keys: await listModelKeys(c.db, c.caller.workspaceId) }),
});

modelKeyRoutes.add('PUT /model-keys/{provider}', {
  params,
  summary: "Save a provider's key, encrypted",
  body: modelKeyInputSchema,
  example: { api_key: '$API_KEY' },
  reply: [200, modelKeySchema, 'It replaces any earlier key for the provider.'],
  handle: (c) => saveModelKey(c.env, c.caller.workspaceId, c.params.provider, c.body),
});

modelKeyRoutes.add('DELETE /model-keys/{provider}', {
  params,
  summary: "Delete a provider's saved key",
  reply: [204, 'Deleted.'],
  async handle(c) {
    if (!(await deleteModelKey(c.db, c.caller.workspaceId, c.params.provider))) throw notFound('key');
  },
});
