import type { BrowserStatus } from '../contract/browser.ts';
import type { Failure } from '../contract/common.ts';
import { guardCall, type Permission } from '../core/client/permission.ts';
import type { EmbeddedOffer } from '../core/embedded/offer.ts';
import { pageAdvice, webmcpFailure } from '../core/failures/webmcp.ts';
import type { JsonObject } from '../core/json.ts';
import { RequestError } from '../core/request-error.ts';
import { clip } from '../core/text.ts';
import { log } from '../runtime/log.ts';
import { BrowserSlot } from './browser-slot.ts';
import type { RegisteredTool } from './diagnose.ts';
import { type Handshake, shakeHands } from './handshake.ts';
import { type SlotRules, Slots } from './slots.ts';
import type { PageReading, StorePage, ToolOutcome } from './store-page.ts';
import type { PageTarget } from './target.ts';
import type { Resolver } from './traffic.ts';
import { ignore } from './waiting.ts';
import { LaunchError, type WarmBrowsers } from './warm-browsers.ts';

export interface PageRequest {
  /** Visitors take turns in the queue. */
  visitor: string;
  /** Names a session and its workspace. Requests of one session share a page. */
  session?: string | undefined;
  target: PageTarget;
  timeoutMs: number;
  /** An agent's page has to outlast a model's turn, so it is slower to yield its slot. */
  patient?: boolean | undefined;
}

interface PoolOptions {
  rules: SlotRules;
  browsers: WarmBrowsers;
  env: Resolver;
}

/** `failure` alone when no page could be had. */
export type Served<T> = Partial<T> & { failure?: Failure | undefined; queuedMs: number };
export type ShownPage = PageReading & { screenshot: string | null };
export type CalledTool = ToolOutcome & { tool?: RegisteredTool };

const IDLE_GRACE_MS = 2000;
const PATIENT_GRACE_MS = 60_000;
const REMEMBERED_SESSIONS = 1000;

/** Serves pages from a fixed number of slots, and keeps each session's page between its calls. */
export class PagePool {
  readonly #options: PoolOptions;
  readonly #slots: Slots;
  readonly #kept = new Map<string, BrowserSlot>();
  readonly #turns = new Map<string, Promise<unknown>>();
  /** What each recent session last opened, to take it back there and tell it that its cart is gone. */
  readonly #lastOpened = new Map<string, Pick<PageTarget, 'site' | 'url'>>();

  constructor(options: PoolOptions) {
    this.#options = options;
    this.#slots = new Slots(options.rules);
  }

  status(visitor: string): Omit<BrowserStatus, 'installed'> {
    const { rules, browsers } = this.#options;
    return { slots: rules.slots, ...this.#slots.status(visitor), warm: browsers.ready, wait_ms: rules.waitMs };
  }

  read(request: PageRequest, wanted: { reload?: boolean; screenshot?: boolean }): Promise<Served<ShownPage>> {
    return this.#serve(request, async (slot) => {
      const [page, reading] = await this.#open(slot, request, wanted.reload);
      const screenshot = wanted.screenshot && reading.snapshot ? await page.screenshot() : null;
      if (reading.failure) await slot.clear();
      return { ...reading, screenshot };
    });
  }

  call(request: PageRequest, name: string, input: JsonObject, permission: Permission): Promise<Served<CalledTool>> {
    return this.#serve<CalledTool>(request, async (slot) => {
      const [page, { failure, snapshot, advice: all }] = await this.#open(slot, request);
      const advice = all.filter(({ code }) => code === 'page_reopened');
      if (failure) return slot.clear().then(() => ({ failure, advice }));
      const tool = snapshot?.tools.find((candidate) => candidate.name === name);
      if (!tool) {
        const detail = `It has: ${clip(snapshot?.tools.map((other) => other.name).join(', ') ?? '', 400)}.`;
        return { failure: webmcpFailure('tool_not_found', { detail }), advice };
      }
      const { testStore, site } = request.target;
      guardCall(tool, { ...permission, testStore: testStore && page.url.startsWith(site) });
      const outcome = await page.call(tool, input, request.timeoutMs);
      if (outcome.failure?.code === 'outcome_unknown') await slot.clear();
      return { ...outcome, tool, advice: [...advice, ...outcome.advice] };
    });
  }

  probe(request: PageRequest, offer: EmbeddedOffer, hostUrl: string): Promise<Served<Handshake>> {
    return this.#serve({ ...request, session: undefined }, async (slot) => {
      const { tab } = await slot.tabFor(request.target, hostUrl);
      return shakeHands(tab.page, hostUrl, offer, request.timeoutMs);
    });
  }

  /** A session's page as it is now, if it has one. Opens nothing. */
  peek(session: string): Promise<ShownPage | undefined> {
    return this.#inTurn(session, async () => {
      const page = (await this.#kept.get(session)?.current)?.page;
      return page && { ...(await page.readAsItIs()), screenshot: await page.screenshot() };
    }).catch(ignore);
  }

  close(key: string): Promise<void> {
    return this.#inTurn(key, async () => {
      this.#lastOpened.delete(key);
      await this.#kept.get(key)?.lease?.end();
    });
  }

  async #open(slot: BrowserSlot, request: PageRequest, reload = false): Promise<[StorePage, PageReading]> {
    const { session: key, target: asked, timeoutMs } = request;
    const last = key && !reload ? this.#lastOpened.get(key) : undefined;
    const resuming = last?.site === asked.site;
    const lost = resuming && !slot.holds(asked);
    const target = resuming && asked.anyPage ? { ...asked, url: last.url } : asked;
    const { page } = await slot.tabFor(target);
    const reading = await page.read(target, timeoutMs, reload);
    if (lost && !reading.failure) reading.advice.push(pageAdvice('page_reopened'));
    if (key) this.#remember(key, reading.failure ? undefined : target);
    return [page, reading];
  }

  #remember(key: string, target: PageTarget | undefined): void {
    this.#lastOpened.delete(key);
    if (target) this.#lastOpened.set(key, { site: target.site, url: target.url });
    const [oldest = ''] = this.#lastOpened.keys();
    if (this.#lastOpened.size > REMEMBERED_SESSIONS) this.#lastOpened.delete(oldest);
  }

  #serve<T extends object>(request: PageRequest, work: (slot: BrowserSlot) => Promise<T>): Promise<Served<T>> {
    const key = request.session;
    return this.#inTurn(key, async () => {
      const askedAt = Date.now();
      const slot = await this.#slot(request.visitor, key);
      const queuedMs = Date.now() - askedAt;
      if (!slot) return { failure: webmcpFailure('browsers_busy'), queuedMs } as Served<T>;
      try {
        return { ...(await survivingOneCrash(slot, work)), queuedMs } as Served<T>;
      } finally {
        const graceMs = request.patient ? PATIENT_GRACE_MS : Math.min(IDLE_GRACE_MS, this.#options.rules.waitMs / 4);
        if (key && slot.current) slot.lease?.rest(graceMs);
        else void slot.lease?.end();
      }
    });
  }

  async #slot(visitor: string, key: string | undefined): Promise<BrowserSlot | undefined> {
    const kept = key ? this.#kept.get(key) : undefined;
    if (kept?.lease?.resume()) return kept;
    const slot = new BrowserSlot(this.#options.browsers, this.#options.env);
    slot.lease = await this.#slots.acquire(visitor, async () => {
      if (key && this.#kept.get(key) === slot) this.#kept.delete(key);
      await slot.clear();
    });
    if (key && slot.lease) this.#kept.set(key, slot);
    return slot.lease && slot;
  }

  /** One thing at a time on a session's page. */
  #inTurn<T>(key: string | undefined, work: () => Promise<T>): Promise<T> {
    if (!key) return work();
    const result = (this.#turns.get(key) ?? Promise.resolve()).then(work);
    const turn = result.catch(ignore).then(() => {
      if (this.#turns.get(key) === turn) this.#turns.delete(key);
    });
    this.#turns.set(key, turn);
    return result;
  }
}

/** Browsers crash and are recycled by the platform. Work throws only before it has had any effect, so it can be redone. */
async function survivingOneCrash<T>(
  slot: BrowserSlot,
  work: (slot: BrowserSlot) => Promise<T>,
): Promise<T | { failure: Failure }> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await work(slot);
    } catch (error) {
      if (error instanceof RequestError) throw error;
      log('browser_failed', { reason: clip(String(error instanceof LaunchError ? error.cause : error)) });
      await slot.clear();
      if (error instanceof LaunchError && (attempt > 1 || error.failure.code === 'browsers_busy')) {
        return { failure: error.failure };
      }
      if (attempt > 1) return { failure: webmcpFailure('browsers_busy', { case: 'crashed' }) };
    }
  }
}
