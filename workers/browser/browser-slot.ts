import { toJson } from '../core/json-text.ts';
import type { Lease } from './slots.ts';
import { StorePage } from './store-page.ts';
import type { PageTarget } from './target.ts';
import { type Resolver, type Traffic, watchTraffic } from './traffic.ts';
import { ignore } from './waiting.ts';
import type { Tab, WarmBrowsers } from './warm-browsers.ts';

interface OpenTab {
  tab: Tab;
  traffic: Traffic;
  page: StorePage;
}

/** What occupies one slot: at most one tab, tied to one site and one set of credentials. */
export class BrowserSlot {
  lease: Lease | undefined;
  readonly #browsers: WarmBrowsers;
  readonly #env: Resolver;
  #open: Promise<OpenTab> | undefined;
  #identity = '';

  constructor(browsers: WarmBrowsers, env: Resolver) {
    this.#browsers = browsers;
    this.#env = env;
  }

  holds({ site, headers }: PageTarget): boolean {
    return this.#open !== undefined && this.#identity === toJson([site, headers]);
  }

  get current(): Promise<OpenTab> | undefined {
    return this.#open;
  }

  async tabFor(target: PageTarget, blankPage?: string): Promise<OpenTab> {
    if (this.#open && this.holds(target)) return this.#open;
    await this.clear();
    if (!this.lease?.resume()) throw new Error('The lease has expired.');
    this.#identity = toJson([target.site, target.headers]);
    this.#open = this.#openTab(target, blankPage);
    return this.#open;
  }

  async clear(): Promise<void> {
    const opening = this.#open;
    this.#open = undefined;
    const open = await opening?.catch(ignore);
    if (open) await this.#browsers.giveBack(open.tab, open.traffic.stop);
  }

  async #openTab(target: PageTarget, blankPage: string | undefined): Promise<OpenTab> {
    const tab = await this.#browsers.take(target.reach.local);
    try {
      const traffic = await watchTraffic(tab, target, this.#env, blankPage);
      return { tab, traffic, page: new StorePage(tab, traffic) };
    } catch (error) {
      await this.#browsers.giveBack(tab);
      throw error;
    }
  }
}
