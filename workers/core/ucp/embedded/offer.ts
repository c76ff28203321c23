import type { Failure } from '../../../contract/common.ts';
import { ecpFailure } from '../../failures/ecp.ts';
import { asArray, asObject, asString, type JsonObject, objectsIn } from '../../json.ts';

export const DELEGATIONS = [
  'payment.instruments_change',
  'payment.credential',
  'fulfillment.address_change',
  'window.open',
] as const;
export type Delegation = (typeof DELEGATIONS)[number];

export const FRAME_SANDBOX = 'allow-scripts allow-forms allow-same-origin';
/** How long a frame that has loaded may take to shake hands. */
export const HANDSHAKE_MS = 5000;

/** A checkout that can be embedded, and the parts of it that the host asks to take over. */
export interface EmbeddedOffer {
  url: string;
  version: string;
  delegate: readonly Delegation[];
}

/** The oldest version declares the transport in the profile alone; later ones confirm it on each checkout. */
export function declaresEmbedded(checkout: unknown): boolean {
  return embeddedEntry(checkout) !== undefined;
}

/** What to ask of a checkout with a `continue_url`. Where it does not list its delegations, we ask for all of ours. */
export function embeddedOffer(checkout: unknown, defaultVersion: string): EmbeddedOffer | undefined {
  const { continue_url, ucp } = asObject(checkout);
  const url = asString(continue_url);
  if (!url || !/^https?:\/\//i.test(url) || !URL.canParse(url)) return undefined;
  const entry = embeddedEntry(checkout);
  const allowed = asObject(entry?.config).delegate;
  return {
    url,
    version: asString(entry?.version) ?? asString(asObject(ucp).version) ?? defaultVersion,
    delegate: allowed === undefined ? DELEGATIONS : DELEGATIONS.filter((name) => asArray(allowed).includes(name)),
  };
}

function embeddedEntry(checkout: unknown): JsonObject | undefined {
  const services = asObject(asObject(asObject(checkout).ucp).services);
  return Object.values(services)
    .flatMap(objectsIn)
    .find((entry) => entry.transport === 'embedded');
}

/** Adds to the query without writing it anew, since a store may have signed it. */
export function frameUrl(offer: EmbeddedOffer, colorScheme?: 'light' | 'dark'): string {
  const url = new URL(offer.url);
  const ours = Object.entries({
    ec_version: encodeURIComponent(offer.version),
    ec_delegate: offer.delegate.join(','),
    ec_color_scheme: colorScheme,
  }).filter(([name, value]) => value && !url.searchParams.has(name));
  url.search = [url.search.slice(1), ...ours.map((pair) => pair.join('='))].filter(Boolean).join('&');
  return url.href;
}

/** Why a host must not even try to frame this address. */
export function unframeable(pageUrl: string, hostOrigin: string): Failure | undefined {
  const { origin, protocol, hostname } = new URL(pageUrl);
  if (origin === hostOrigin) return ecpFailure('framing_blocked', { case: 'same_origin' });
  const loopback = /^(?:127(?:\.\d+){3}|\[::1\])$|(?:^|\.)localhost$/.test(hostname);
  const mixed = hostOrigin.startsWith('https:') && protocol === 'http:' && !loopback;
  return mixed ? ecpFailure('framing_blocked', { case: 'mixed_content' }) : undefined;
}
