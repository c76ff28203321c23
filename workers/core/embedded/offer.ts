import type { Failure } from '../../contract/common.ts';
import { ecpFailure } from '../failures/ecp.ts';
import { asArray, asObject, asString, type JsonObject, objectsIn } from '../json.ts';
import { replyVersion } from '../ucp/payload.ts';
import { isTerminal, readResource } from '../ucp/resource.ts';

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

/**
 * What to ask of a checkout that can be embedded. `declaredVersion` says that the store's profile has an embedded
 * entry, which is enough when the checkout does not repeat it: we then ask for all of our delegations.
 */
export function embeddedOffer(checkout: unknown, declaredVersion?: string): EmbeddedOffer | undefined {
  const { kind, status, continueUrl: url, raw } = readResource(checkout);
  const entry = embeddedEntry(checkout) ?? embeddedEntry(raw);
  const version = asString(entry?.version) ?? (entry && replyVersion(checkout)) ?? declaredVersion;
  if (!version || kind !== 'checkout' || isTerminal(status)) return undefined;
  if (!url || !/^https?:\/\//i.test(url) || !URL.canParse(url)) return undefined;
  const allowed = asObject(entry?.config).delegate;
  const delegate = allowed === undefined ? DELEGATIONS : DELEGATIONS.filter((name) => asArray(allowed).includes(name));
  return { url, version, delegate };
}

export function embeddedEntry(checkout: unknown): JsonObject | undefined {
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
