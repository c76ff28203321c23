import type { BrowserWorker } from '@cloudflare/puppeteer';
import type { Bindings } from '../runtime/bindings.ts';
import { OWNER } from '../runtime/caller.ts';
import { createRequestContext } from '../runtime/request-context.ts';
import { settingsOf } from '../runtime/settings.ts';
import { newWatchedPage } from './bridge.ts';
import { PagePool } from './pool.ts';
import { WarmBrowsers } from './warm-browsers.ts';

/** Longer than a launch, two loads and a call can take together. */
const LEASE_MS = 150_000;
const IDLE_PAGE_MS = 300_000;

export function assemblePool(
  env: Bindings,
  onLaunch: (id: string) => Promise<void>,
): { pool: PagePool; browsers: WarmBrowsers } {
  const settings = settingsOf(env);
  // Chrome leaves loopback out of a proxy unless told not to. Only the test stores' pages need that.
  const proxyBypassList = ['<-loopback>', new URL(settings.CARTWRIGHT_STORES_ORIGIN).host];
  const browsers = new WarmBrowsers({
    binding: env.BROWSER as BrowserWorker,
    warmMs: settings.CARTWRIGHT_BROWSER_WARM_MS,
    newPage: newWatchedPage,
    onLaunch,
    proxy: env.BROWSER_PROXY ? { proxyServer: env.BROWSER_PROXY, proxyBypassList } : undefined,
  });
  const rules = {
    slots: settings.CARTWRIGHT_BROWSERS,
    waitMs: settings.CARTWRIGHT_BROWSER_WAIT_MS,
    leaseMs: LEASE_MS,
    idleMs: IDLE_PAGE_MS,
  };
  // Resolving a name does not depend on who asks.
  const { resolve, cache } = createRequestContext(env, OWNER).env;
  return { browsers, pool: new PagePool({ rules, browsers, env: { resolve, cache } }) };
}
