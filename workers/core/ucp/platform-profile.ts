import type { Negotiation } from '../../contract/discover.ts';
import type { ProfileAddresses } from '../environment.ts';
import { asObject, type JsonObject } from '../json.ts';
import { fromJson, toJson } from '../json-text.ts';
import { COMMON, LODGING, mandatesIn, OWN_CAPABILITIES, type OwnCapability, SHOPPING } from './capabilities.ts';
import { OPERATIONS } from './operations.ts';
import { specRoot, specUrl } from './spec-pages.ts';
import { isVersion, type Version } from './versions.ts';

/** The specification's hosting rules hold for a platform's profile too, and Shopify enforces them. */
export const PROFILE_HEADERS = { 'content-type': 'application/json', 'cache-control': 'public, max-age=300' } as const;

/** 2026-01-23 demands an endpoint even of a platform, which has none. This name is reserved never to resolve. */
const NO_ENDPOINT = 'https://platform.invalid/ucp';

/** The vocabulary of keys is open, so a verifier must pass over this one. */
const UNKNOWN_KEY = { kid: 'cartwright-future', kty: 'AKP', alg: 'ML-DSA-44', use: 'sig', pub: 'AAAA' };

/** The profile that Cartwright publishes as a platform. `keys` are the public JWKs that verify its signatures. */
export function platformProfile(
  version: Version,
  { keys = [], more = [] }: { keys?: readonly object[]; more?: OwnCapability[] } = {},
): JsonObject {
  const capabilities = [...OWN_CAPABILITIES, ...more].filter(({ since }) => since <= version);
  const published = keys.length > 0 && { [version < '2026-08-25' ? 'signing_keys' : 'keys']: keys };
  if (version === '2026-01-11') {
    const listed = capabilities.map((own) => ({ name: own.name, ...capabilityEntry(version, own) }));
    const services = { [SHOPPING]: { version, spec: specUrl(version, 'overview') } };
    return { ucp: { version, services, capabilities: listed }, payment: { handlers: [] }, ...published };
  }
  const services = [SHOPPING, LODGING, COMMON].filter((service) =>
    OPERATIONS.some((operation) => operation.service === service && operation.since <= version),
  );
  const ucp = {
    version,
    services: Object.fromEntries(services.map((service) => [service, serviceEntries(version, service)])),
    capabilities: Object.fromEntries(capabilities.map((own) => [own.name, [capabilityEntry(version, own)]])),
    payment_handlers: {},
  };
  return { ucp, ...published };
}

/** Profiles that a store ought to refuse, and sound ones: another platform's, and ours with a key of an unknown type or with AP2. */
export type ProbeProfile = 'malformed' | 'future' | 'disjoint' | 'missing' | 'stranger' | 'newkey' | 'mandates';

/** The file at `/profiles/{file}`: `2026-08-25.json`, or a probe such as `2026-08-25.future.json`. */
export function profileDocument(file: string, options: { keys?: readonly object[] } = {}): JsonObject | undefined {
  const [, version, probe] = /^([\d-]+)(?:\.([a-z]+))?\.json$/.exec(file) ?? [];
  if (!isVersion(version)) return undefined;
  const profile = platformProfile(version, options);
  if (probe === undefined) return profile;
  if (probe === 'stranger') return platformProfile(version);
  if (probe === 'newkey') return platformProfile(version, { keys: [UNKNOWN_KEY, ...(options.keys ?? [])] });
  if (probe === 'mandates') return platformProfile(version, { ...options, more: [mandatesIn(version)] });
  if (probe === 'malformed') return { ...profile, ucp: 'This profile is malformed on purpose.' };
  if (probe === 'future') return fromJson(toJson(profile).replaceAll(`"${version}"`, '"2999-01-01"'));
  const capabilities = version === '2026-01-11' ? [] : {};
  return probe === 'disjoint' ? { ...profile, ucp: { ...asObject(profile.ucp), capabilities } } : undefined;
}

/** A probe's address, given that of the profile that we serve ourselves. */
export function probeProfileUrl(ownUrl: string, probe: ProbeProfile): string {
  return ownUrl.replace(/\.json$/, `.${probe}.json`);
}

function serviceEntries(version: Version, service: string): JsonObject[] {
  const folder = `${specRoot(version)}/services/${service.slice('dev.ucp.'.length)}`;
  const january = version === '2026-01-23';
  const schemas = january ? { mcp: 'openrpc', rest: 'openapi' } : { mcp: 'mcp.openrpc', rest: 'rest.openapi' };
  return Object.entries(schemas).map(([transport, file]) => ({
    version,
    spec: specUrl(version, 'overview'),
    transport,
    schema: `${folder}/${file}.json`,
    ...(january && { endpoint: NO_ENDPOINT }),
  }));
}

export function capabilityEntry(version: Version, own: OwnCapability): JsonObject {
  const parents = Object.entries(own.parents ?? {}).flatMap(([name, since]) => (since <= version ? [name] : []));
  return {
    version,
    spec: specUrl(version, own.page),
    schema: `${specRoot(version)}/schemas/${own.schema}.json`,
    ...(parents.length > 0 && { extends: parents.length === 1 ? parents[0] : parents }),
  };
}

export type ProfileChoice = NonNullable<Negotiation['profile']>;

/** Picks the address at which a store is told to fetch our profile. */
export async function chooseProfile(
  version: Version,
  addresses: ProfileAddresses,
  store: { local: boolean; testStore: boolean },
): Promise<ProfileChoice> {
  const fill = (address: string): string => address.replaceAll('{version}', version);
  if (addresses.configured) return { url: fill(addresses.configured), source: 'setting' };
  const own = await addresses.own({ local: store.local, testStore: store.testStore });
  if (own) return { url: fill(own), source: 'own' };
  const url = `https://shopify.dev/ucp/agent-profiles/${shopifyFixtureFor(version)}/valid-with-capabilities.json`;
  return { url, source: 'shopify' };
}

/** Shopify hosts a test profile for two versions only. For any other, the nearest is at least a profile that loads. */
export function shopifyFixtureFor(version: Version): Version {
  return version < '2026-08-25' ? '2026-04-08' : '2026-08-25';
}
