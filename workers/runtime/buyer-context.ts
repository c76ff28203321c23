import { readSignals } from '../contract/buyer-signals.ts';
import type { BuyerContext } from '../contract/common.ts';
import { ExpiringCache } from '../core/cache.ts';
import { openDatabase } from '../db/database.ts';
import { readBuyerContexts } from '../db/workspaces.ts';
import type { Bindings } from './bindings.ts';
import { type Caller, personOf } from './caller.ts';

const remembered = new ExpiringCache<BuyerContext>();

/** The stored setting: a person's own signals over their workspace's. */
export async function storedBuyerContext(env: Bindings, caller: Caller): Promise<BuyerContext> {
  const userId = personOf(caller);
  const key = `${caller.workspaceId} ${userId}`;
  const known = remembered.get(key);
  if (known) return known;
  const { workspace, account } = await readBuyerContexts(openDatabase(env.DB), caller.workspaceId, userId);
  return remembered.set(key, { ...readSignals(workspace), ...readSignals(account ?? {}) });
}

export function forgetBuyerContext({ workspaceId, userId }: Caller): void {
  remembered.forget((_, key) => key.startsWith(`${workspaceId} `) || (userId !== null && key.endsWith(` ${userId}`)));
}
