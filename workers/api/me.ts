import { createRoute } from '@hono/zod-openapi';
import { meSchema } from '../contract/accounts.ts';
import { storedBuyerContext } from '../runtime/buyer-context.ts';
import { OWNER } from '../runtime/caller.ts';
import { settingsOf } from '../runtime/settings.ts';
import { signInOwner } from './http/cookies.ts';
import { refuseOtherSites } from './http/origin.ts';
import { createRouter, jsonReply, refusals } from './http/router.ts';

export const meRoutes = createRouter();

meRoutes.openapi(
  createRoute({
    tags: ['Accounts'],
    method: 'post',
    path: '/me/session',
    summary: 'Give the UI its cookie, and say who it is',
    responses: {
      200: jsonReply(meSchema, 'The owner in local mode; else the signed-in person, or a guest.'),
      ...refusals,
    },
  }),
  async (c) => {
    refuseOtherSites(c);
    await signInOwner(c);
    const settings = settingsOf(c.env);
    const workspace = { id: OWNER.workspaceId, name: 'Local', role: 'owner' as const };
    return c.json(
      {
        mode: settings.CARTWRIGHT_MODE,
        guest: false,
        user: null,
        workspace,
        workspaces: [workspace],
        abilities: [...OWNER.abilities],
        buyer_context: await storedBuyerContext(c.env, OWNER),
        stores_origin: settings.CARTWRIGHT_STORES_ORIGIN,
        sign_in: { github: false, mail: false },
      },
      200,
    );
  },
);
