import type { Failure } from '../contract/common.ts';
import type { Note } from '../contract/discover.ts';
import { pageAdvice, webmcpFailure } from '../core/failures/webmcp.ts';
import type { JsonObject } from '../core/json.ts';
import { toJson } from '../core/json-text.ts';
import { clip } from '../core/text.ts';
import { sleep } from '../core/time.ts';
import { execute, newWatchedPage, TOO_LARGE, takeSnapshot } from './bridge.ts';
import { adviceOn, type Evidence, type PageSnapshot, pageFailure, type RegisteredTool } from './diagnose.ts';
import { PageEvents } from './page-events.ts';
import type { PageTarget } from './target.ts';
import type { Traffic } from './traffic.ts';
import { ignore, promptly, TOO_LATE, within } from './waiting.ts';
import type { Tab } from './warm-browsers.ts';

export interface PageReading {
  failure?: Failure | undefined;
  url: string;
  snapshot?: PageSnapshot | undefined;
  advice: Note[];
  attempts: number;
}

export interface ToolOutcome {
  failure?: Failure;
  /** The result, as the text that the browser gave. */
  text?: string;
  advice: Note[];
}

const LOAD_MS = 15_000;
/** How long after loading, or after its last new tool, a busy page may still add tools. */
const GRACE_MS = 3000;
const POLL_MS = 25;
const NAVIGATION_MS = 100;
const WRONG_SCHEME = /SSL_PROTOCOL_ERROR|CONNECTION_(?:REFUSED|RESET|CLOSED)|EMPTY_RESPONSE/;

/** One store's page in a tab. Its methods throw only when the browser itself fails. */
export class StorePage {
  readonly #tab: Tab;
  readonly #traffic: Traffic;
  #events: PageEvents;
  #openedUrl: string | undefined;

  constructor(tab: Tab, traffic: Traffic) {
    this.#tab = tab;
    this.#traffic = traffic;
    this.#events = new PageEvents(tab.page);
  }

  get url(): string {
    return this.#tab.page.url();
  }

  /** Reads the page's tools, loading it first unless it is already where the target asks. */
  async read(target: PageTarget, timeoutMs: number, reload = false): Promise<PageReading> {
    const allowedMs = Math.min(timeoutMs, LOAD_MS);
    const isThere =
      this.#openedUrl !== undefined && (target.anyPage || [this.#openedUrl, this.url].includes(target.url));
    if (isThere && !reload) {
      const present = await this.readAsItIs(allowedMs);
      if (!present.failure) return present;
    }
    if (this.#openedUrl !== undefined) await this.#leave();
    this.#openedUrl = target.url;
    let { url } = target;
    let evidence = await this.#load(url, allowedMs);
    if (target.schemeGuessed && WRONG_SCHEME.test(evidence.networkError ?? '')) {
      url = url.replace(/^https?/, (scheme) => (scheme === 'http' ? 'https' : 'http'));
      evidence = await this.#loadAfresh(url, allowedMs);
    }
    if (pageFailure(evidence)?.code !== 'page_timeout') return this.#conclude(evidence, url, 1);
    return this.#conclude(await this.#loadAfresh(url, allowedMs), url, 2);
  }

  async readAsItIs(allowedMs = LOAD_MS): Promise<PageReading> {
    return this.#conclude(await this.#watch(allowedMs, true), this.url, 0);
  }

  /** Never throws, so that a call which may have had its effect is never made again. */
  async call(tool: RegisteredTool, input: JsonObject, timeoutMs: number): Promise<ToolOutcome> {
    const advice = tool.needsPerson ? [pageAdvice('form_needs_person')] : [];
    this.#events.committed = false;
    const answer = await within(timeoutMs, execute(this.#tab.page, tool.name, input)).catch(ignore);
    // A navigation starts just after the tool has answered.
    await sleep(NAVIGATION_MS + (typeof answer === 'object' ? answer.followUpMs : 0));
    const navigated = this.#events.navigating || this.#events.committed;
    if (navigated) await this.#watch(Math.min(timeoutMs, LOAD_MS), false).catch(ignore);
    this.#events.committed = true;
    if (navigated) advice.push(pageAdvice('page_navigated', { detail: `It is now at ${clip(this.url)}.` }));

    if (answer === TOO_LATE) return { advice, failure: webmcpFailure('tool_timeout') };
    if (answer === TOO_LARGE) return { advice, failure: webmcpFailure('reply_too_large') };
    if (!answer)
      return navigated && this.#isAlive() ? { advice } : { advice, failure: webmcpFailure('outcome_unknown') };
    if (answer.error === undefined) return { advice, text: answer.text };
    return { advice, failure: webmcpFailure('tool_error', { detail: `It threw: ${clip(answer.error, 500)}` }) };
  }

  /** Null when the page cannot be drawn, which is no reason to withhold its tools. */
  async screenshot(): Promise<string | null> {
    const options = { type: 'jpeg', quality: 70, encoding: 'base64', captureBeyondViewport: false } as const;
    const image = await within(5000, this.#tab.page.screenshot(options)).catch(ignore);
    return typeof image === 'string' ? `data:image/jpeg;base64,${image}` : null;
  }

  /** A navigation that the present page starts would cut ours short, or be taken for it. */
  async #leave(): Promise<void> {
    const leave = (): Promise<unknown> => within(GRACE_MS, this.#tab.page.goto('about:blank'));
    await leave().catch(leave).catch(ignore);
  }

  #isAlive(): boolean {
    return this.#tab.browser.connected && !this.#events.crashed && !this.#tab.page.isClosed();
  }

  async #conclude(evidence: Evidence, asked: string, attempts: number): Promise<PageReading> {
    const failure = pageFailure(evidence);
    // A browser that is dying fails requests too, and the store must not be blamed for that.
    if (failure) await promptly(this.#tab.browser.version());
    const url = this.url.startsWith('http') ? this.url : asked;
    return { failure, url, snapshot: evidence.snapshot, advice: adviceOn(evidence), attempts };
  }

  /** In a new page with the same cache: the old one may be stuck in a script, or still reporting its failure. */
  async #loadAfresh(url: string, allowedMs: number): Promise<Evidence> {
    await promptly(this.#tab.page.close());
    this.#tab.page = await promptly(newWatchedPage(this.#tab.context));
    this.#events = new PageEvents(this.#tab.page);
    return this.#load(url, allowedMs);
  }

  #load(url: string, allowedMs: number): Promise<Evidence> {
    const events = this.#events;
    events.reset();
    this.#tab.page.goto(url, { timeout: 0 }).catch((error: unknown) => {
      if (!events.committed) events.networkError ??= /net::\w+/.exec(String(error))?.[0];
    });
    return this.#watch(allowedMs, false);
  }

  /** Looks until the page has settled, failed or run out of time. `anyTools` takes the first tools seen. */
  async #watch(allowedMs: number, anyTools: boolean): Promise<Evidence> {
    const events = this.#events;
    const deadline = Date.now() + allowedMs;
    let snapshot: PageSnapshot | undefined;
    let changedAt = Date.now();
    let looking: Promise<PageSnapshot | undefined> | undefined;
    while (!events.networkError) {
      if (!this.#isAlive()) throw new Error('The browser stopped.');
      if (events.committed && !events.navigating) looking ??= takeSnapshot(this.#tab.page).catch(ignore);
      const latest = looking && (await within(10 * POLL_MS, looking));
      if (latest !== TOO_LATE) looking = undefined;
      if (latest && latest !== TOO_LATE && !events.navigating) {
        const changed = !snapshot || fingerprint(latest) !== fingerprint(snapshot);
        if (changed) changedAt = Date.now();
        snapshot = latest;
        const quiet = latest.loaded && !changed && !latest.timersPending && !events.fetching;
        if (!latest.secure || latest.tooLarge || (latest.tools.length > 0 && (quiet || anyTools))) break;
        if ((latest.loaded || latest.tools.length > 0) && Date.now() >= changedAt + GRACE_MS) break;
      }
      if (Date.now() >= deadline + (snapshot?.loaded ? GRACE_MS : 0)) break;
      await sleep(POLL_MS);
    }
    const { networkError, status, challenged, scriptError } = events;
    const blockedHosts = [...this.#traffic.blocked];
    return {
      snapshot: networkError ? undefined : snapshot,
      networkError,
      status,
      challenged,
      scriptError,
      blockedHosts,
      timeoutMs: allowedMs,
    };
  }
}

function fingerprint({ documentId, loaded, tools }: PageSnapshot): string {
  return toJson([documentId, loaded, tools.map(({ name }) => name)]);
}
