import puppeteer, {
  type Browser,
  type BrowserContext,
  type BrowserContextOptions,
  type BrowserWorker,
  type Page,
} from '@cloudflare/puppeteer';
import type { Failure } from '../contract/common.ts';
import { webmcpFailure } from '../core/failures/webmcp.ts';
import { sleep } from '../core/time.ts';
import { ignore, promptly } from './waiting.ts';

/** A blank page in a context that nobody has used, alone in its browser. */
export interface Tab {
  browser: Browser;
  context: BrowserContext;
  page: Page;
  /** It is for a local store, so it has no proxy. */
  local: boolean;
}

interface WarmOptions {
  binding: BrowserWorker;
  /** How long an unused browser keeps running. */
  warmMs: number;
  /** For every page but a local store's. */
  proxy?: BrowserContextOptions | undefined;
  newPage(context: BrowserContext): Promise<Page>;
  /** Told the id of each browser launched, so that one orphaned by a restart can be closed. */
  onLaunch(id: string): Promise<void>;
}

interface Spare {
  browser: Browser;
  tab: Promise<Tab | undefined>;
  ready: boolean;
  cancelClosing(): void;
}

/** The platform allows three launches a second. */
const LAUNCH_GAP_MS = 400;
const KEEP_ALIVE_MS = 120_000;

export class LaunchError extends Error {
  readonly failure: Failure;

  constructor(cause: unknown) {
    super('No browser could be launched.', { cause });
    // Puppeteer throws a plain Error, with the status in its text.
    this.failure = /code: 429\b/.test(String(cause))
      ? webmcpFailure('browsers_busy', { case: 'platform_limit' })
      : webmcpFailure('browser_unavailable', { case: 'launch_failed' });
  }
}

/** Launches browsers at a steady pace and keeps them running between visitors, each with its next tab prepared. */
export class WarmBrowsers {
  readonly #options: WarmOptions;
  readonly #running = new Map<string, Browser | undefined>();
  #spares: Spare[] = [];
  #nextLaunchAt = 0;

  constructor(options: WarmOptions) {
    this.#options = options;
  }

  get ready(): number {
    return this.#spares.filter(({ ready, browser }) => ready && browser.connected).length;
  }

  async take(local: boolean): Promise<Tab> {
    for (let spare = this.#spares.shift(); spare; spare = this.#spares.shift()) {
      spare.cancelClosing();
      const tab = await spare.tab.then((prepared) => prepared && this.#adapt(prepared, local)).catch(ignore);
      if (tab?.browser.connected) return tab;
      await this.#close(spare.browser);
    }
    const browser = await this.#launch();
    return this.#openTab(browser, local).catch(async (error: unknown) => {
      await this.#close(browser);
      throw error;
    });
  }

  /** Settles once the visitor's page and cookies are gone. */
  async giveBack({ browser, context, local }: Tab, afterClosing?: () => Promise<void>): Promise<void> {
    const cleaned = await promptly(context.close().then(afterClosing), 10_000).then(() => true, ignore);
    if (!cleaned || this.#options.warmMs === 0) return this.#close(browser);
    const timer = setTimeout(() => {
      this.#spares = this.#spares.filter((other) => other !== spare);
      void this.#close(browser);
    }, this.#options.warmMs);
    const tab = this.#openTab(browser, local).then((opened) => {
      spare.ready = true;
      return opened;
    }, ignore);
    const spare: Spare = { browser, tab, ready: false, cancelClosing: () => clearTimeout(timer) };
    this.#spares.push(spare);
  }

  /** Keeps our browsers from idling out, and closes those of `launched` that we no longer hold. Gives their ids. */
  async sweep(launched: readonly string[]): Promise<string[]> {
    const { binding } = this.#options;
    await Promise.allSettled([...this.#running.values()].map((browser) => browser && promptly(browser.version())));
    const lost = launched.filter((id) => !this.#running.has(id));
    const listed = lost.length > 0 ? await puppeteer.sessions(binding) : [];
    const orphans = listed.filter(({ sessionId }) => lost.includes(sessionId));
    await Promise.allSettled(
      orphans.map(({ sessionId }) => promptly(puppeteer.connect(binding, sessionId).then((orphan) => orphan.close()))),
    );
    return lost;
  }

  async #launch(): Promise<Browser> {
    const { binding, onLaunch } = this.#options;
    const delay = Math.max(0, this.#nextLaunchAt - Date.now());
    this.#nextLaunchAt = Date.now() + delay + LAUNCH_GAP_MS;
    await sleep(delay);
    const { sessionId } = await promptly(puppeteer.acquire(binding, { keep_alive: KEEP_ALIVE_MS }), 45_000).catch(
      (error: unknown) => Promise.reject(new LaunchError(error)),
    );
    this.#running.set(sessionId, undefined);
    try {
      await onLaunch(sessionId);
      const browser = await promptly(puppeteer.connect(binding, sessionId));
      this.#running.set(sessionId, browser);
      browser.once('disconnected', () => void this.#running.delete(sessionId));
      return browser;
    } catch (error) {
      this.#running.delete(sessionId);
      throw error;
    }
  }

  /** A context's proxy is fixed, and a spare tab is prepared for the same kind of store as the last. */
  async #adapt(tab: Tab, local: boolean): Promise<Tab> {
    if (tab.local === local) return tab;
    await promptly(tab.context.close());
    return this.#openTab(tab.browser, local);
  }

  async #openTab(browser: Browser, local: boolean): Promise<Tab> {
    const context = await promptly(browser.createBrowserContext(local ? {} : this.#options.proxy));
    return { browser, context, local, page: await promptly(this.#options.newPage(context)) };
  }

  async #close(browser: Browser): Promise<void> {
    if (browser.connected) await promptly(browser.close(), 5000).catch(ignore);
    this.#running.delete(browser.sessionId());
  }
}
