import type { CDPSession } from '@cloudflare/puppeteer';
import { parseUrl } from '../core/http/address.ts';
import { PRIVATE_DOMAINS } from '../core/http/guard.ts';
import { toJson } from '../core/json-text.ts';
import guard from './in-page/sockets.js?raw';
import type { PageTarget } from './target.ts';
import { ignore, promptly } from './waiting.ts';
import type { Tab } from './warm-browsers.ts';

/** Browsers refuse port 1 before they resolve or send anything. */
const BLOCKED_URL = 'wss://blocked.invalid:1/';

/** What the address guard allows on its face, less IP addresses. The page's check cannot wait for a lookup. */
function allowedUrls({ reach, testStore, site }: PageTarget): string {
  const scheme = reach.mode === 'hosted' ? '(?:wss|https)' : '(?:ws|http)s?';
  const publicName = `${scheme}://(?:[\\w-]+\\.)+(?!(?:${PRIVATE_DOMAINS})[:/])[a-z][\\w-]*(?::\\d+)?/`;
  const ownHost = `(?:ws|http)s?://${new URL(site).host.replace(/[.[\]]/g, '\\$&')}/`;
  return `^(?:${testStore ? `${publicName}|${ownHost}` : publicName})`;
}

/**
 * Keeps the tab's WebSockets to public names, and takes WebRTC and WebTransport away, in every frame, pop-up and worker.
 * A deployed browser has only this; a local one also has the launcher's proxy. Gives a function that stops it.
 */
export async function guardSockets(tab: Tab, target: PageTarget, onBlocked: (url: URL) => void): Promise<() => void> {
  const source = `{ const guard = ${guard} guard(RegExp(${toJson(allowedUrls(target))}), '${BLOCKED_URL}'); }`;
  const guardDocuments = (session: CDPSession): Promise<unknown> =>
    Promise.all([
      session.send('Page.enable'),
      session.send('Page.addScriptToEvaluateOnNewDocument', { source, runImmediately: true }),
    ]);
  const page = await promptly(tab.page.createCDPSession());
  page.on('Network.webSocketCreated', ({ url }) => {
    const asked = url.startsWith(BLOCKED_URL) && parseUrl(url.slice(BLOCKED_URL.length));
    if (asked) onBlocked(asked);
  });
  await promptly(Promise.all([guardDocuments(page), page.send('Network.enable')]));

  // Nothing may be awaited in these: a new target waits only until Puppeteer, which hears of it next, resumes it.
  const connection = page.connection();
  const onAttached = (session: CDPSession): void => {
    guardDocuments(session).catch(ignore);
    session.on('Target.attachedToTarget', ({ sessionId, targetInfo }) => {
      const worker = targetInfo.type === 'worker' && connection?.session(sessionId);
      if (worker) runFirstIn(worker, source);
    });
  };
  connection?.on('sessionattached', onAttached);
  tab.page.on('workercreated', ({ client }) => runFirstIn(client, source));
  return () => void connection?.off('sessionattached', onAttached);
}

/** A worker's globals are not ready until its first script is about to run. */
function runFirstIn(worker: CDPSession, expression: string): void {
  worker.once('Debugger.paused', () => {
    const release = (): Promise<unknown> => worker.send('Debugger.disable');
    worker.send('Runtime.evaluate', { expression }).then(release).catch(ignore);
  });
  worker.send('Debugger.enable').catch(ignore);
  worker.send('Debugger.setInstrumentationBreakpoint', { instrumentation: 'beforeScriptExecution' }).catch(ignore);
}
