import type { Endpoint } from '../../../contract/discover.ts';
import { asArray, asObject, asString, isObject, type JsonObject } from '../../json.ts';

export type Path = readonly (string | number)[];

/** A named entry of a profile. What is absent, or of the wrong type, is undefined. */
export interface Entry {
  name: string;
  path: Path;
  version?: string;
  spec?: string;
  schema?: string;
  raw: JsonObject;
}

export interface ServiceEntry extends Entry {
  transport: Endpoint['transport'];
  endpoint?: string;
}

export interface CapabilityEntry extends Entry {
  parents: string[];
}

/** A business profile of any version, read by its shape and not by what it claims to be. */
export interface Profile {
  version: string | null;
  /** Services keyed by transport and capabilities in a list, as in 2026-01-11. */
  firstShape: boolean;
  supportedVersions: { version: string; url?: string }[];
  serviceNames: string[];
  services: ServiceEntry[];
  capabilities: CapabilityEntry[];
  handlers: (Entry & { id?: string })[];
  keys: { member: 'keys' | 'signing_keys'; path: Path; jwk: JsonObject }[];
}

/** More valid entries than this do not fit in a profile. Empty ones do, and would cost far more memory than their text. */
const MAX_ENTRIES = 25_000;

const TRANSPORTS = ['mcp', 'rest', 'a2a', 'embedded'] as const;

/** Reads as much as can be read. Anything but a profile gives one that is empty. */
export function readProfile(document: unknown): Profile {
  const root = asObject(document);
  const ucp = asObject(root.ucp);
  const services = entriesOf(ucp.services, ['ucp', 'services']);
  return {
    version: asString(ucp.version) ?? null,
    firstShape: services.some(({ raw }) => TRANSPORTS.some((transport) => isObject(raw[transport]))),
    supportedVersions: Object.entries(asObject(ucp.supported_versions)).map(([version, url]) => ({
      version,
      url: asString(url),
    })),
    serviceNames: [...new Set(services.map(({ name }) => name))],
    services: services.flatMap(bindingsOf),
    capabilities: entriesOf(ucp.capabilities, ['ucp', 'capabilities']).map((entry) => ({
      ...entry,
      parents: [entry.raw.extends].flat().filter((parent) => typeof parent === 'string'),
    })),
    handlers: [
      ...entriesOf(ucp.payment_handlers, ['ucp', 'payment_handlers']),
      ...entriesOf(asObject(root.payment).handlers, ['payment', 'handlers']),
    ].map((entry) => ({ ...entry, id: asString(entry.raw.id) })),
    keys: (['keys', 'signing_keys'] as const).flatMap((member) =>
      asArray(root[member])
        .slice(0, MAX_ENTRIES)
        .flatMap((jwk, index) => (isObject(jwk) ? [{ member, path: [member, index], jwk }] : [])),
    ),
  };
}

/** Whether a document is meant as a UCP profile at all, however flawed. */
export function isProfile(document: unknown): boolean {
  const ucp = asObject(asObject(document).ucp);
  return 'version' in ucp || 'services' in ucp;
}

/** Reads a registry: a list of named entries, or names mapped to one entry or to several. */
export function entriesOf(registry: unknown, path: Path): Entry[] {
  const entries: Entry[] = [];
  const add = (name: string | undefined, value: unknown, ...steps: Path): void => {
    if (name !== undefined && entries.length < MAX_ENTRIES) entries.push(entryOf(name, value, [...path, ...steps]));
  };
  for (const [index, value] of asArray(registry).entries())
    add(asString(value) ?? asString(asObject(value).name), value, index);
  for (const [name, value] of Object.entries(asObject(registry))) {
    if (asArray(value).length === 0) add(name, value, name);
    for (const [index, each] of asArray(value).entries()) add(name, each, name, index);
  }
  return entries;
}

function entryOf(name: string, value: unknown, path: Path): Entry {
  const raw = asObject(value);
  return { name, path, version: asString(raw.version), spec: asString(raw.spec), schema: asString(raw.schema), raw };
}

function bindingsOf(entry: Entry): ServiceEntry[] {
  const named = TRANSPORTS.find((transport) => transport === entry.raw.transport);
  if (named) return [{ ...entry, transport: named, endpoint: asString(entry.raw.endpoint) }];
  return TRANSPORTS.filter((transport) => isObject(entry.raw[transport])).map((transport) => {
    const { endpoint, schema } = asObject(entry.raw[transport]);
    const path = [...entry.path, transport];
    return { ...entry, path, transport, endpoint: asString(endpoint), schema: asString(schema) };
  });
}
