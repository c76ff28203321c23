import { inboxes } from '../../cli/node/inboxes.ts';
import { createNodeSend } from '../../cli/node/send.ts';
import { createSigning } from '../../cli/node/signing.ts';
import { IN_PROCESS_PROFILE, inProcessStores } from '../../cli/node/test-stores.ts';
import { StoreCache } from '../../workers/core/cache.ts';
import type { Environment, Send } from '../../workers/core/environment.ts';
import type { RequestContext } from '../../workers/core/inspect/request-context.ts';
import { profileDocument } from '../../workers/core/ucp/platform-profile.ts';

export interface TestEnvironmentOptions extends Partial<Environment> {
  /** Names that count as public and are answered by a test's own server: `{'shop.example.com': server}`. */
  publicHosts?: Record<string, { origin: string }>;
}

export const signing = await createSigning();

/** Our profile, with the key that `sign` uses. */
export const signedProfile = (file: string) => profileDocument(file, { keys: [signing.jwk] });

/** Only ever judged by the guard: requests for a pretend public name go to its loopback server. */
const PUBLIC_ADDRESS = '93.184.215.14';
const LOOPBACK_NAME = /(?:^|\.)localhost$|\.test$|\.ddev\.site$/;

async function resolveLoopback(hostname: string) {
  return LOOPBACK_NAME.test(hostname) ? ['127.0.0.1'] : [];
}

/** Reaches loopback (also as `*.test` and `*.ddev.site`) and the test stores. No other name resolves. */
export function testEnvironment({ publicHosts = {}, ...overrides }: TestEnvironmentOptions = {}): Environment {
  const nodeSend = createNodeSend({ resolve: resolveLoopback });
  const send: Send = async (address, init) => {
    const url = new URL(address);
    const server = publicHosts[url.hostname];
    if (server) {
      const headers = { host: url.host, ...init.headers };
      return nodeSend(server.origin + url.pathname + url.search, { ...init, headers, local: true });
    }
    if (/^[\d.]+$|^\[/.test(url.hostname) && !['127.0.0.1', '[::1]'].includes(url.hostname)) {
      throw new Error(`A test tried to reach ${url.hostname}.`);
    }
    return nodeSend(address, init);
  };
  return {
    mode: 'local',
    send,
    resolve: async (hostname) => (publicHosts[hostname] ? [PUBLIC_ADDRESS] : resolveLoopback(hostname)),
    now: Date.now,
    testStores: inProcessStores(signedProfile),
    profiles: {
      own: async ({ testStore }) =>
        testStore ? IN_PROCESS_PROFILE : 'https://cartwright.example.com/profiles/{version}.json',
    },
    cache: new StoreCache(overrides.now),
    sign: signing.sign,
    openInbox: (url, options) => (url.includes('//cartwright.invalid/') ? inboxes.open(url, options) : undefined),
    ...overrides,
  };
}

export function testContext(options: TestEnvironmentOptions = {}): RequestContext {
  return { env: testEnvironment(options), scope: 'test' };
}
