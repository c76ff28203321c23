import type { EmbeddedInput, EmbeddedReply, Framing } from '../contract/browser.ts';
import type { Failure } from '../contract/common.ts';
import { framingFailure, judgeFraming } from '../core/embedded/framing.ts';
import { DELEGATIONS, frameUrl, unframeable } from '../core/embedded/offer.ts';
import type { Environment } from '../core/environment.ts';
import { ecpFailure } from '../core/failures/ecp.ts';
import { parseAddress } from '../core/http/address.ts';
import { openHttpClient } from '../core/http/client.ts';
import { RequestError } from '../core/request-error.ts';
import { LATEST_RELEASE } from '../core/ucp/versions.ts';
import type { Bindings } from '../runtime/bindings.ts';
import type { Caller } from '../runtime/caller.ts';
import { toSendResult } from '../runtime/send.ts';
import { settingsOf } from '../runtime/settings.ts';
import { serveStorePage } from '../runtime/test-stores.ts';
import { useBrowser } from './client.ts';
import type { Handshake } from './handshake.ts';
import { type PageVisit, visited } from './page-tools.ts';
import { type Located, locatePage } from './target.ts';

const AS_A_FRAME = { accept: 'text/html', 'sec-fetch-dest': 'iframe', 'sec-fetch-site': 'cross-site' };
const NO_HANDSHAKE = { ready: false, upgraded: false, delegate: [] };

/** Judges a checkout page's headers and then, in a browser, its handshake. It never pays. */
export async function probeEmbedded(
  env: Bindings,
  caller: Caller,
  input: EmbeddedInput,
): Promise<PageVisit<EmbeddedReply> & Pick<Handshake, 'hasLoaded'>> {
  const located = await locatePage(env, caller, input);
  const { target } = located;
  const hostOrigin = new URL(input.host_origin ?? settingsOf(env).CARTWRIGHT_ORIGIN).origin;
  const offer = { url: target.url, version: input.version ?? LATEST_RELEASE, delegate: DELEGATIONS };
  const { framing, failure: refused, exchanges } = await checkFraming(env, located, frameUrl(offer), hostOrigin, input);
  const shaken: Partial<Handshake> =
    refused || input.handshake === false
      ? { failure: refused }
      : await useBrowser<Handshake>(env, caller, located, input, (pool, request) =>
          pool.probe(request, offer, `${hostOrigin}/embedded-checkout-probe`),
        );
  const { failure, handshake = NO_HANDSHAKE, messages = [], hasLoaded = false } = shaken;
  const reply = { ok: !failure, ...(failure && { failure }), framing, handshake, messages, exchanges };
  return { ...visited(located, reply), hasLoaded };
}

/** The handshake for an audit. A page that did not load, or that will not be framed by us, shows nothing about it. */
export async function handshakeForAudit(
  env: Bindings,
  caller: Caller,
  { url, version }: Pick<EmbeddedInput, 'url' | 'version'>,
): Promise<Failure | null | string> {
  try {
    const { reply, hasLoaded } = await probeEmbedded(env, caller, { url, version });
    const { failure } = reply;
    if (!failure) return null;
    return failure.code === 'no_handshake' && hasLoaded ? failure : failure.message;
  } catch (error) {
    // Such as the day's browser time being used up.
    if (error instanceof RequestError) return error.message;
    throw error;
  }
}

async function checkFraming(
  env: Bindings,
  { core, target }: Located,
  url: string,
  hostOrigin: string,
  input: EmbeddedInput,
): Promise<Pick<EmbeddedReply, 'framing' | 'failure' | 'exchanges'>> {
  const address = parseAddress(url, 'url');
  const outside = target.testStore ? { ...core, testStores: testPages(env, address.hostname) } : core;
  const httpClient = await openHttpClient(outside, address, { headers: target.headers, timeoutMs: input.timeout_ms });
  const { exchanges } = httpClient;
  const unjudged = (failure: Failure): Pick<EmbeddedReply, 'framing' | 'failure' | 'exchanges'> => {
    const framing: Framing = { allowed: false, reason: failure.message, header: null, allow_with: null };
    return { framing, failure, exchanges };
  };
  const delivery = await httpClient.send({ transport: 'page', method: 'GET', url, headers: AS_A_FRAME });
  if (!delivery.ok) return unjudged(delivery.failure);
  const { status } = delivery;
  if (status >= 400) {
    return unjudged(ecpFailure('no_handshake', { case: 'not_loaded', status, detail: `It answered HTTP ${status}.` }));
  }
  const outright = unframeable(delivery.url, hostOrigin);
  if (outright) return unjudged(outright);
  const framing = judgeFraming(delivery.headers, delivery.url, hostOrigin);
  return { framing, failure: framing.allowed ? undefined : framingFailure(framing), exchanges };
}

/** A Worker cannot fetch its own origin, so the test stores' pages are asked for in process. */
function testPages(env: Bindings, storesHost: string): Environment['testStores'] {
  return {
    has: async (hostname) => hostname === storesHost,
    send: async (url, { method, headers, signal }) =>
      toSendResult(await serveStorePage(new Request(url, { method, headers, signal }), env)),
  };
}
