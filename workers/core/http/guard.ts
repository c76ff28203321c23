import ipaddr from 'ipaddr.js';
import type { Me } from '../../contract/accounts.ts';
import type { Failure } from '../../contract/common.ts';
import type { StoreCache } from '../cache.ts';
import { networkFailure } from '../failures/network.ts';
import { clip } from '../text.ts';

/** Who is asking: the mode, and whether the address that the person typed is itself private. */
export interface Reach {
  mode: Me['mode'];
  local: boolean;
}

type Resolver = { resolve?: ((hostname: string) => Promise<string[]>) | undefined; cache: StoreCache };
type Place = 'public' | 'private' | 'unresolved';

export const PRIVATE_DOMAINS = 'localhost|local|localdomain|internal|intranet|lan|home|corp|test|arpa';
const PRIVATE_SUFFIX = new RegExp(`\\.(?:${PRIVATE_DOMAINS})$`);

function parseIp(hostname: string): ipaddr.IPv4 | ipaddr.IPv6 | undefined {
  const text = hostname.replace(/^\[|\]$/g, '');
  return /^\d|:/.test(text) && ipaddr.isValid(text) ? ipaddr.process(text) : undefined;
}

/** True for every IP address that is not ordinary public unicast, and false for a name. */
export function isPrivateIp(hostname: string): boolean {
  const ip = parseIp(hostname);
  if (!ip) return false;
  if (ip instanceof ipaddr.IPv4) return ip.range() !== 'unicast';
  // An IPv6-only network reaches every IPv4 host through this prefix.
  if (ip.match(ipaddr.IPv6.parse('64:ff9b::'), 96)) return isPrivateIp(ip.toByteArray().slice(12).join('.'));
  return ip.range() !== 'unicast' || !ip.match(ipaddr.IPv6.parse('2000::'), 3);
}

export function isLocalhost(hostname: string): boolean {
  return /(?:^|\.)localhost\.?$/.test(hostname);
}

/** Whether a URL's `hostname` is private on its face, without resolving it. */
export function isPrivateHost(hostname: string): boolean {
  const name = hostname.toLowerCase().replace(/\.$/, '');
  if (parseIp(name)) return isPrivateIp(name);
  return !name.includes('.') || name.endsWith('.') || PRIVATE_SUFFIX.test(name);
}

/** Why `url` may not be contacted, if it may not. `isPrivate` is what resolving its name showed, where that is known. */
export function guardUrl(url: URL, reach: Reach, isPrivate = isPrivateHost(url.hostname)): Failure | undefined {
  if (url.protocol !== 'https:' && url.protocol !== 'http:') {
    return networkFailure('connection_failed', {
      case: 'bad_address',
      detail: `It starts with ${clip(url.protocol, 20)}`,
    });
  }
  if (isPrivate && (reach.mode === 'hosted' || !reach.local)) {
    const detail = `The host is ${clip(url.host)}.`;
    return networkFailure('not_public', reach.mode === 'hosted' ? { detail } : { case: 'led_inward', detail });
  }
  if (reach.mode === 'hosted' && url.protocol === 'http:') {
    return networkFailure('not_public', { case: 'not_https', detail: `The address is ${clip(url.origin)}.` });
  }
  return undefined;
}

/** Where a host is. One private address among its answers makes it private. */
export async function locate(env: Resolver, hostname: string): Promise<Place> {
  if (isPrivateHost(hostname)) return 'private';
  if (!env.resolve || parseIp(hostname)) return 'public';
  const key = `place ${hostname}`;
  const known = env.cache.get<Place>(key);
  if (known) return known;
  const addresses = await env.resolve(hostname).catch(() => []);
  if (addresses.length === 0) return 'unresolved';
  const place = addresses.some(isPrivateIp) ? 'private' : 'public';
  env.cache.set(key, place, place.length);
  return place;
}

/** `guardUrl` after resolving the name. `local` says that the request may use the settings for local stores. */
export async function vetUrl(env: Resolver, url: URL, reach: Reach): Promise<{ failure?: Failure; local: boolean }> {
  const onItsFace = guardUrl(url, reach);
  if (onItsFace) return { failure: onItsFace, local: false };
  const place = await locate(env, url.hostname);
  if (place === 'unresolved') {
    return { failure: networkFailure('dns_failed', { detail: `The host is ${clip(url.hostname)}.` }), local: false };
  }
  return { failure: guardUrl(url, reach, place === 'private'), local: place === 'private' };
}
