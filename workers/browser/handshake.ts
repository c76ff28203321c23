import type { HTTPRequest, Page } from '@cloudflare/puppeteer';
import type { CheckoutMessage, EmbeddedReply } from '../contract/browser.ts';
import type { Failure } from '../contract/common.ts';
import { EmbeddedHost } from '../core/embedded/host.ts';
import { type EmbeddedOffer, FRAME_SANDBOX, frameUrl, HANDSHAKE_MS } from '../core/embedded/offer.ts';
import { ecpFailure } from '../core/failures/ecp.ts';
import { parseJson } from '../core/http/parse-json.ts';
import { objectsIn } from '../core/json.ts';
import { toJson } from '../core/json-text.ts';
import { sleep } from '../core/time.ts';
import carrier from './in-page/checkout-frame.js?raw';
import { promptly } from './waiting.ts';

export type Handshake = Pick<EmbeddedReply, 'failure' | 'handshake' | 'messages'> & { hasLoaded: boolean };

/** After the handshake, how long to listen for `ec.start`. */
const START_MS = 1500;
const POLL_MS = 25;
const MAX_MESSAGES = 40;

/** Frames a checkout in the blank page at `hostUrl` and shakes hands. It presses nothing and declines every request. */
export async function shakeHands(
  page: Page,
  hostUrl: string,
  offer: EmbeddedOffer,
  timeoutMs: number,
): Promise<Handshake> {
  const frame = (method: string, ...input: unknown[]): Promise<unknown> =>
    promptly(
      page.evaluate(`window[Symbol.for('cartwright.frame')].${method}(...JSON.parse(${toJson(toJson(input))}))`),
    );
  const messages: CheckoutMessage[] = [];
  const outbox: unknown[][] = [];
  const host = new EmbeddedHost(offer, {
    post: (...posted) => void outbox.push(posted),
    record: (message) => void messages.push(message),
    now: Date.now,
  });
  let loadError: string | undefined;
  const isOfFrame = (request: HTTPRequest): boolean =>
    request.isNavigationRequest() && request.frame()?.parentFrame() === page.mainFrame();
  // A frame that fails to load still fires its load event, for the browser's error page.
  page.on('requestfailed', (request) => {
    const error = request.failure()?.errorText;
    if (isOfFrame(request) && error !== 'net::ERR_ABORTED') loadError = error;
  });
  page.on('response', (response) => {
    if (isOfFrame(response.request()) && response.status() >= 400) loadError = `HTTP ${response.status()}`;
  });
  const loading = new Set<HTTPRequest>();
  page.on('request', (request) => void loading.add(request));
  for (const end of ['requestfinished', 'requestfailed'] as const)
    page.on(end, (request) => void loading.delete(request));
  await page.goto(hostUrl);
  await page.evaluate(carrier);
  await frame('open', frameUrl(offer), FRAME_SANDBOX);

  let deadline = Date.now() + timeoutMs;
  let loaded = false;
  let [polledAt, busyAt] = [0, 0];
  const isOver = (): boolean => polledAt > Math.min(deadline, busyAt + HANDSHAKE_MS);
  while (!isOver() && !host.state.checkout && !host.state.failure && messages.length < MAX_MESSAGES) {
    if (loadError) break;
    await sleep(POLL_MS);
    polledAt = Date.now();
    // Only silence from a page that has nothing left to load is the store's. The rest may be our own slowness.
    if (!loaded || loading.size > 0) busyAt = polledAt;
    const events = parseJson(String(await frame('take')));
    for (const event of objectsIn(events.ok && events.value)) {
      loaded ||= event.loaded === true;
      if (event.channel === 'window') host.receiveFromWindow(event.data, String(event.origin));
      if (event.channel === 'port') host.receiveFromPort(event.data);
    }
    if (host.state.pending) host.decline();
    for (const posted of outbox.splice(0)) await frame('post', ...posted, new URL(offer.url).origin);
    if (host.state.phase === 'connected') deadline = Math.min(deadline, Date.now() + START_MS);
  }
  const { ready, upgraded, delegate } = host.state;
  const hasLoaded = ready || (loaded && !loadError);
  return {
    failure: failureOf(host, hasLoaded, loadError),
    handshake: { ready, upgraded, delegate },
    messages,
    hasLoaded,
  };
}

function failureOf(host: EmbeddedHost, hasLoaded: boolean, loadError: string | undefined): Failure | undefined {
  const { phase, failure } = host.state;
  if (phase === 'ended') return failure;
  if (phase !== 'waiting') return undefined;
  if (hasLoaded) return host.handshakeFailure();
  return ecpFailure('no_handshake', { case: 'not_loaded', detail: loadError && `The browser said ${loadError}.` });
}
