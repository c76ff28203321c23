import type { HTTPRequest, Page } from '@cloudflare/puppeteer';
import { clip } from '../core/text.ts';

/** What the browser reports about a page from outside it. */
export class PageEvents {
  /** A document has arrived since `reset`. */
  committed = false;
  /** The main frame is fetching its next document. */
  navigating = false;
  crashed = false;
  challenged = false;
  status: number | undefined;
  networkError: string | undefined;
  scriptError: string | undefined;
  readonly #inFlight = new Set<HTTPRequest>();

  constructor(page: Page) {
    const isDocument = (request: HTTPRequest): boolean =>
      request.isNavigationRequest() && request.frame() === page.mainFrame();
    page.on('request', (request) => {
      if (isDocument(request)) {
        this.#inFlight.clear();
        this.navigating = true;
        this.networkError = undefined;
      } else if (['script', 'fetch', 'xhr'].includes(request.resourceType())) this.#inFlight.add(request);
    });
    page.on('response', (response) => {
      // A body that the page never reads would otherwise count as in flight for ever.
      if (response.request().resourceType() === 'fetch') this.#inFlight.delete(response.request());
      if (!isDocument(response.request())) return;
      this.status = response.status();
      this.challenged = response.headers()['cf-mitigated'] === 'challenge';
    });
    page.on('requestfinished', (request) => void this.#inFlight.delete(request));
    page.on('requestfailed', (request) => {
      this.#inFlight.delete(request);
      if (!isDocument(request)) return;
      const error = request.failure()?.errorText;
      this.navigating = false;
      // An aborted navigation leaves the present document in place, or was replaced by another.
      if (error !== 'net::ERR_ABORTED') this.networkError = error;
    });
    page.on('framenavigated', (frame) => {
      if (frame !== page.mainFrame() || !frame.url().startsWith('http')) return;
      this.committed = true;
      this.navigating = false;
    });
    page.on('pageerror', (error) => {
      this.scriptError ??= clip(String(error?.message ?? error).split('\n', 1)[0] ?? '');
    });
    page.on('error', () => {
      this.crashed = true;
    });
  }

  /** Scripts or data are on their way, and may yet register a tool. */
  get fetching(): boolean {
    return this.#inFlight.size > 0;
  }

  reset(): void {
    this.committed = this.navigating = this.challenged = false;
    this.status = this.networkError = this.scriptError = undefined;
  }
}
