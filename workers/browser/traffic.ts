import type { CDPEvents, CDPSession } from '@cloudflare/puppeteer';
import type { Environment } from '../core/environment.ts';
import { vetUrl } from '../core/http/guard.ts';
import { clip } from '../core/text.ts';
import { guardSockets } from './sockets.ts';
import type { PageTarget } from './target.ts';
import { ignore, promptly } from './waiting.ts';
import type { Tab } from './warm-browsers.ts';

type Paused = CDPEvents['Fetch.requestPaused'];
export type Resolver = Pick<Environment, 'resolve' | 'cache'>;

export interface Traffic {
  /** The first few hosts that the guard refused. */
  readonly blocked: Set<string>;
  /** Call after the page has closed, so that nothing slips out on the way. */
  stop(): Promise<void>;
}

const BLANK_PAGE = btoa(
  '<!doctype html><title>Cartwright</title><link rel="icon" href="data:,"><body style="margin: 0">',
);
const MAX_REPORTED = 5;

/**
 * Puts every request of the tab, redirects included, past the address guard, and adds the caller's headers to those
 * for the store. `blankPage` is an address to answer with an empty page, without sending anything.
 */
export async function watchTraffic(tab: Tab, target: PageTarget, env: Resolver, blankPage?: string): Promise<Traffic> {
  const blocked = new Set<string>();
  const needed = !target.reach.local || Object.keys(target.headers).length > 0 || blankPage !== undefined;
  if (!needed) return { blocked, stop: async () => undefined };

  const report = (url: URL): void => void (blocked.size < MAX_REPORTED && blocked.add(clip(url.origin, 100)));
  const site = new URL(target.site);
  const decide = async (session: CDPSession, { requestId, request }: Paused): Promise<unknown> => {
    if (request.url === blankPage) {
      const responseHeaders = [{ name: 'content-type', value: 'text/html' }];
      return session.send('Fetch.fulfillRequest', { requestId, responseCode: 200, responseHeaders, body: BLANK_PAGE });
    }
    const url = new URL(request.url);
    const ours =
      url.origin === site.origin || (url.host === site.host && (url.protocol === 'https:' || target.schemeGuessed));
    const { failure } = target.reach.local || (ours && target.testStore) ? {} : await vetUrl(env, url, target.reach);
    if (!failure) {
      return session.send('Fetch.continueRequest', { requestId, headers: ours ? merge(request, target) : undefined });
    }
    const unknownName = failure.code === 'dns_failed';
    if (!unknownName) report(url);
    const errorReason = unknownName ? 'NameNotResolved' : 'BlockedByClient';
    return session.send('Fetch.failRequest', { requestId, errorReason });
  };
  const intercept = async (session: CDPSession): Promise<CDPSession> => {
    session.on('Fetch.requestPaused', (paused) => void decide(session, paused).catch(ignore));
    await session.send('Fetch.enable', { patterns: [{ urlPattern: '*' }] });
    return session;
  };
  // The tab is alone in its browser, and the browser's own session also sees workers, frames and pop-ups.
  const session = await promptly(tab.browser.target().createCDPSession().then(intercept));
  if (blankPage && (target.reach.local || target.testStore)) await allowLocalFrames(session, tab, blankPage);
  const stopGuarding = target.reach.local ? undefined : await guardSockets(tab, target, report);
  const stop = (): Promise<void> => {
    stopGuarding?.();
    return promptly(session.detach(), 5000).catch(ignore);
  };
  return { blocked, stop };
}

/** Chrome counts a page that we made up as public, though the page that it stands for is on this machine. */
async function allowLocalFrames(session: CDPSession, { context }: Tab, pageUrl: string): Promise<void> {
  const grant = { origin: new URL(pageUrl).origin, browserContextId: context.id, setting: 'granted' as const };
  // Each version of Chrome knows some of these names.
  const names = ['local-network-access', 'local-network', 'loopback-network'];
  const granting = names.map((name) => session.send('Browser.setPermission', { ...grant, permission: { name } }));
  await promptly(Promise.allSettled(granting));
}

function merge(request: Paused['request'], { headers }: PageTarget): { name: string; value: string }[] | undefined {
  if (Object.keys(headers).length === 0) return undefined;
  const own = Object.entries(request.headers).filter(([name]) => !Object.hasOwn(headers, name.toLowerCase()));
  return [...own, ...Object.entries(headers)].map(([name, value]) => ({ name, value }));
}
