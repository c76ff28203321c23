import { StoreCache } from '../core/cache.ts';
import type { Environment } from '../core/environment.ts';
import type { RequestContext } from '../core/inspect/request-context.ts';
import type { OpenSessions } from '../core/open-sessions.ts';
import type { Bindings } from './bindings.ts';
import { storedBuyerContext } from './buyer-context.ts';
import type { Caller } from './caller.ts';
import { storedCredentials } from './connections/source.ts';
import { hasOwnProfile, platformKey, platformProfileUrl } from './platform-key.ts';
import { countRequest } from './rate-limit.ts';
import { createSend, resolveThrough } from './send.ts';
import { settingsOf } from './settings.ts';
import { testStoresFor } from './test-stores.ts';

const cache = new StoreCache();

/** Those that this isolate has open, but for the audits', which end their own. */
export const mcpSessions: OpenSessions = cache.sessions;

export function scopeOf(workspaceId: string, sessionId: string): string {
  return `${workspaceId} ${sessionId}`;
}

/** The core's view of this Worker, for one caller. */
export function createRequestContext(env: Bindings, caller: Caller, sessionId = ''): RequestContext {
  return {
    env: createEnvironment(env, caller),
    scope: scopeOf(caller.workspaceId, sessionId),
    buyerContext: () => storedBuyerContext(env, caller),
  };
}

function createEnvironment(env: Bindings, caller: Caller): Environment {
  const settings = settingsOf(env);
  const launcher = env.LAUNCHER;
  // The operator's copy of the profile holds no other workspace's key. A guest cannot sign, and so needs none.
  const needsOwnProfile = hasOwnProfile(env, caller.workspaceId) && caller.kind !== 'guest';
  return {
    mode: settings.CARTWRIGHT_MODE,
    send: createSend(launcher),
    resolve: launcher && ((hostname) => resolveThrough(launcher, hostname)),
    now: Date.now,
    testStores: testStoresFor(env, caller),
    profiles: {
      configured: needsOwnProfile ? undefined : settings.CARTWRIGHT_PROFILE_URL,
      async own({ local, testStore }): Promise<string | undefined> {
        if (testStore || settings.CARTWRIGHT_MODE === 'hosted') return platformProfileUrl(env, caller.workspaceId);
        return local ? settings.CARTWRIGHT_LOCAL_PROFILE_URL : undefined;
      },
    },
    cache,
    credentials: storedCredentials(env, caller.workspaceId),
    async sign(request): Promise<Record<string, string>> {
      const { signRequest } = await import('../core/auth/signatures/sign.ts');
      return signRequest(request, await platformKey(env, caller.workspaceId), Date.now());
    },
    admit: (hostname) =>
      countRequest(env.RATE_STORE, hostname, `${hostname} has had too many requests from Cartwright.`),
  };
}
