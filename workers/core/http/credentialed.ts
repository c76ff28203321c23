import { signatureCodeIn } from '../auth/challenge.ts';
import { parseUrl } from './address.ts';
import type { Credential } from './credentials.ts';
import { type HttpState, STORE_TRANSPORTS } from './keyring.ts';
import type { Answer, Delivery, HttpClient, OutboundRequest } from './outbound.ts';

/** A token this close to its end might not outlast the request. */
const EXPIRY_MARGIN_MS = 5000;

/** Wraps `deliver` so that stored credentials are renewed when they must be, and what went wrong with them is named. */
export function withCredentials(httpState: HttpState, deliver: HttpClient['send']): HttpClient['send'] {
  const { env, address, httpClient, keyring } = httpState;
  let renewal: Promise<void> | undefined;

  /** Requests that overlap share one renewal. */
  function renew(stale: readonly Credential[]): Promise<void> {
    renewal ??= Promise.resolve(env.credentials?.renew(address, stale, httpClient))
      .then((credentials = []) => keyring.keep(credentials))
      .finally(() => {
        renewal = undefined;
      });
    return renewal;
  }

  async function sendRenewing(request: OutboundRequest): Promise<Delivery> {
    const soon = env.now() + EXPIRY_MARGIN_MS;
    const url = keyring.stored.length > 0 ? parseUrl(request.url) : undefined;
    const due = (): Credential[] => (url && !keyring.hasOwnAuthorization ? keyring.storedFor(url) : []);
    const runningOut = due().filter(({ token }) => token && (token.expiresAt ?? soon) < soon);
    if (runningOut.length > 0) await renew(runningOut);
    // A store that also serves anonymous callers would answer, and hide that the token is gone.
    const failure = due().find(({ token }) => token?.failure)?.token?.failure;
    if (failure && isOperation(request)) return { ok: false, failure, neverSent: true };
    const shown = keyring.fingerprint();
    const delivery = await deliver(request);
    if (runningOut.length > 0 || !env.credentials || !delivery.ok || !isRefusal(delivery)) return delivery;
    // Even with no token to blame, the person may have connected a moment ago, through another isolate.
    const blamesToken =
      delivery.status === 401 && isOperation(request) && !signatureCodeIn(delivery) && !keyring.hasOwnAuthorization;
    if (keyring.fingerprint() === shown) await renew(blamesToken ? keyring.storedFor(new URL(delivery.url)) : []);
    const isWorthRepeating = keyring.fingerprint() !== shown && !keyring.stored.some(({ token }) => token?.spent);
    return isWorthRepeating && !request.placesOrder ? deliver(request) : delivery;
  }

  async function sendSigningIfRefused(request: OutboundRequest): Promise<Delivery> {
    const delivery = await sendRenewing(request);
    const maySign = request.auth?.sign === 'if-refused' && env.sign && !keyring.stored.some(({ sign }) => sign);
    const wantsSignature = maySign && delivery.ok && signatureCodeIn(delivery) === 'signature_missing';
    return wantsSignature ? deliver({ ...request, auth: { sign: 'always' } }) : delivery;
  }

  return async (request) => {
    // A probe that withholds credentials expects a refusal, which says nothing about the stored ones.
    const withholds = request.auth?.omit !== undefined || request.auth?.token !== undefined;
    if (withholds || !STORE_TRANSPORTS.has(request.transport)) return deliver(request);
    const delivery = await sendSigningIfRefused(request);
    if (!delivery.ok || !isOperation(request)) return delivery;
    const wasRefused = keyring.stored.length > 0 && isRefusal(delivery);
    if (!wasRefused && !delivery.headers['signature-input'] && !signatureCodeIn(delivery)) return delivery;
    return (await import('../auth/review.ts')).review(delivery, request, httpState);
  };
}

function isRefusal({ status }: Answer): boolean {
  return status === 401 || status === 403;
}

function isOperation({ transport }: OutboundRequest): boolean {
  return transport === 'mcp' || transport === 'rest';
}
