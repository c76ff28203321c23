import { type Settings, settingsPatchSchema, settingsSchema, usageSchema } from '../../contract/settings.ts';
import { invalidField } from '../../core/request-error.ts';
import { readBuyerContexts, setAccountBuyerContext, setWorkspaceBuyerContext } from '../../db/workspaces.ts';
import { forgetBuyerContext } from '../../runtime/buyer-context.ts';
import { personOf } from '../../runtime/caller.ts';
import { usageToday } from '../../runtime/quota.ts';
import { Resource, type RouteContext } from '../http/router.ts';

export const settingsRoutes = new Resource({ tag: 'Settings', needs: 'manage' });

async function readSettings({ db, caller }: RouteContext): Promise<Settings> {
  const { workspace, account } = await readBuyerContexts(db, caller.workspaceId, personOf(caller));
  return { buyer_context: workspace, account_buyer_context: account };
}

settingsRoutes.add('GET /settings', {
  summary: 'Read the settings',
  reply: [200, settingsSchema, 'The settings.'],
  handle: readSettings,
});

settingsRoutes.add('PATCH /settings', {
  summary: 'Change the settings',
  body: settingsPatchSchema,
  example: { buyer_context: { address_country: 'US', currency: 'USD' } },
  reply: [200, settingsSchema, 'The settings.'],
  async handle(c) {
    const { db, caller, body: patch } = c;
    if (patch.account_buyer_context) {
      const person = personOf(caller);
      if (!person) throw invalidField('account_buyer_context', 'Only a signed-in person has an account to set this on');
      await setAccountBuyerContext(db, person, patch.account_buyer_context);
    }
    if (patch.buyer_context !== undefined) {
      await setWorkspaceBuyerContext(db, caller.workspaceId, patch.buyer_context ?? {});
    }
    forgetBuyerContext(caller);
    return readSettings(c);
  },
});

settingsRoutes.add('GET /usage', {
  needs: 'any token',
  summary: "Read today's usage and quotas",
  reply: [200, usageSchema, 'A null limit is no limit.'],
  handle: (c) => usageToday(c.env, c.caller),
});
