import type { Endpoint, OfferedEndpoint } from '../../../contract/discover.ts';
import { asString, isObject, jsonPath } from '../../json.ts';
import { COMMON, LODGING, SHOPPING } from '../capabilities.ts';
import type { Store } from '../store.ts';
import type { Version } from '../versions.ts';
import { isReverseDomain } from './names.ts';
import type { Path, Profile, ServiceEntry } from './read.ts';

/** An absolute HTTP address with no template left in it, such as `{{HOST}}`. */
export function isHttpUrl(text: string | undefined): text is string {
  return text !== undefined && /^https?:\/\/[^\s{}<>]+$/i.test(text) && URL.canParse(text);
}

function isCommerce(service: string): boolean {
  return service === SHOPPING || service === LODGING;
}

/** Any MCP server can list its own tools, but REST routes are known only for the specification's services. */
function isUsable(entry: ServiceEntry): boolean {
  if (!isHttpUrl(entry.endpoint)) return false;
  return entry.transport === 'mcp'
    ? isReverseDomain(entry.name, '2026-08-25')
    : entry.transport === 'rest' && (isCommerce(entry.name) || entry.name === COMMON);
}

/** The common service's REST routes answer questions and find shops, so a store cannot be visited by them alone. */
export function isMainEndpoint(entry: ServiceEntry): boolean {
  return isUsable(entry) && (entry.transport === 'mcp' || entry.name !== COMMON);
}

export function listEndpoints(profile: Profile): Endpoint[] {
  return profile.services.map((entry) => ({
    service: entry.name,
    transport: entry.transport,
    url: isHttpUrl(entry.endpoint) ? entry.endpoint : null,
    inspected: isUsable(entry),
  }));
}

/** The endpoints to connect to: commerce before other services, and the selected version before other versions. */
export function usableEndpoints(profile: Profile, version: Version): Store['endpoints'] {
  const rank = (entry: ServiceEntry): number => (isCommerce(entry.name) ? 0 : 2) + (entry.version === version ? 0 : 1);
  return profile.services
    .filter(profile.services.some(isMainEndpoint) ? isUsable : isMainEndpoint)
    .toSorted((one, other) => rank(one) - rank(other))
    .map(({ name, transport, endpoint = '' }) => ({
      service: name,
      transport: transport === 'mcp' ? 'mcp' : 'rest',
      url: endpoint,
    }));
}

const MAX_OFFERS = 5;
const MAX_DEPTH = 6;

/**
 * What a flawed document seems to mean as an endpoint: a relative address, or one in a place of its own invention.
 * These are offered to the person and never called unasked.
 */
export function offerEndpoints(document: unknown, profile: Profile, profileUrl?: string): OfferedEndpoint[] {
  const declared = new Set(profile.services.filter(isMainEndpoint).map((entry) => entry.transport));
  const offers = new Map<string, OfferedEndpoint>();
  const visit = (value: unknown, path: Path, parent: unknown): void => {
    if (offers.size >= MAX_OFFERS || path.length > MAX_DEPTH) return;
    if (Array.isArray(value)) for (const [index, item] of value.entries()) visit(item, [...path, index], value);
    else if (isObject(value)) for (const [key, item] of Object.entries(value)) visit(item, [...path, key], value);
    else if (typeof value === 'string') {
      const transport = transportMeant(path, isObject(parent) ? parent.transport : undefined);
      if (!transport || declared.has(transport)) return;
      const url = value.startsWith('/') && URL.canParse(value, profileUrl) ? new URL(value, profileUrl).href : value;
      if (isHttpUrl(url) && !offers.has(url)) offers.set(url, { transport, url, path: jsonPath(path) });
    }
  };
  visit(document, [], undefined);
  return [...offers.values()];
}

function transportMeant(path: Path, named: unknown): OfferedEndpoint['transport'] | undefined {
  const [outer = '', key = ''] = ['', ...path].slice(-2).map((step) => String(step).toLowerCase());
  const isAddress = key === 'endpoint' || key === 'url' || key === 'base_url';
  return (['mcp', 'rest'] as const).find((transport) => {
    if (isAddress) return outer === transport || asString(named)?.toLowerCase() === transport;
    return key === `${transport}_endpoint` || key === `${transport}_url` || (key === transport && outer !== 'schemas');
  });
}
