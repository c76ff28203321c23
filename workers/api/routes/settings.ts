import { createRoute } from '@hono/zod-openapi';
import { type Settings, settingsPatchSchema, settingsSchema, usageSchema } from '../../contract/settings.ts';
import { invalidField } from '../../core/refusal.ts';
import { readBuyerContexts, setAccountBuyerContext, setWorkspaceBuyerContext } from '../../db/workspaces.ts';
import { forgetBuyerContext } from '../../runtime/buyer-context.ts';
import { personOf } from '../../runtime/caller.ts';
import { usageToday } from '../../runtime/quota.ts';
import type { ApiContext } from '../http/context.ts';
import { createRouter, jsonBody, jsonReply, refusals, requires } from '../http/router.ts';

export const settingsRoutes = createRouter();
const tags = ['Settings'];
const responses = { 200: jsonReply(settingsSchema, 'The settings.'), ...refusals };

async function readSettings({ var: { db, caller } }: ApiContext): Promise<Settings> {
  const { workspace, account } = await readBuyerContexts(db, caller.workspaceId, personOf(caller));
  return { buyer_context: workspace, account_buyer_context: account };
}

settingsRoutes.openapi(
  createRoute({
    tags,
    ...requires('manage'),
    method: 'get',
    path: '/settings',
    summary: 'Read the settings',
    responses,
  }),
  async (c) => c.json(await readSettings(c), 200),
);

settingsRoutes.openapi(
  createRoute({
    tags,
    ...requires('manage'),
    method: 'patch',
    path: '/settings',
    summary: 'Change the settings',
    request: { body: jsonBody(settingsPatchSchema) },
    responses,
  }),
  async (c) => {
    const { db, caller } = c.var;
    const patch = c.req.valid('json');
    if (patch.account_buyer_context) {
      const person = personOf(caller);
      if (!person) throw invalidField('account_buyer_context', 'Only a signed-in person has an account to set this on');
      await setAccountBuyerContext(db, person, patch.account_buyer_context);
    }
    if (patch.buyer_context !== undefined) {
      await setWorkspaceBuyerContext(db, caller.workspaceId, patch.buyer_context ?? {});
    }
    forgetBuyerContext(caller);
    return c.json(await readSettings(c), 200);
  },
);

settingsRoutes.openapi(
  createRoute({
    tags,
    ...requires(),
    method: 'get',
    path: '/usage',
    summary: "Read today's usage and quotas",
    responses: { 200: jsonReply(usageSchema, 'A null limit is no limit.'), ...refusals },
  }),
  async (c) => c.json(await usageToday(c.env, c.var.caller), 200),
);
