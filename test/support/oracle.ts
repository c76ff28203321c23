import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Ajv2020 } from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';

// The official JSON Schemas as a judge. Each function returns the errors found, so `[]` means valid.

export const SHARED = join(import.meta.dirname, '../../../shared');

export type Kind = 'checkout' | 'cart' | 'search' | 'lookup' | 'product' | 'order' | 'booking' | 'error';
type Use = 'response' | 'create' | 'update' | 'complete';
// biome-ignore lint/suspicious/noExplicitAny: schemas are walked, not modelled
type Schema = Record<string, any>;

const RESOURCES: Record<Exclude<Kind, 'error'>, { capability: string; file: string; part?: string }> = {
  checkout: { capability: 'dev.ucp.shopping.checkout', file: 'shopping/checkout.json' },
  cart: { capability: 'dev.ucp.shopping.cart', file: 'shopping/cart.json' },
  order: { capability: 'dev.ucp.shopping.order', file: 'shopping/order.json' },
  booking: { capability: 'dev.ucp.lodging.booking', file: 'lodging/booking.json' },
  search: { capability: 'dev.ucp.shopping.catalog.search', file: 'shopping/catalog_search.json', part: 'search' },
  lookup: { capability: 'dev.ucp.shopping.catalog.lookup', file: 'shopping/catalog_lookup.json', part: 'lookup' },
  product: { capability: 'dev.ucp.shopping.catalog.lookup', file: 'shopping/catalog_lookup.json', part: 'get_product' },
};

export function profileErrors(version: string, profile: unknown, role: 'business' | 'platform' = 'business'): string[] {
  let ref = `profile.json#/$defs/${role}_schema`;
  if (version < '2026-08-25') ref = `discovery/profile.json#/$defs/${role}_profile`;
  if (version === '2026-01-11') ref = 'discovery/profile.json';
  return check(version, 'response', [ref], profile);
}

/** A payload (no JSON-RPC envelope), with the extensions named: by default, those that it lists as active. */
export function replyErrors(version: string, kind: Kind, payload: unknown, extensions = listedIn(payload)): string[] {
  if (kind !== 'error') return check(version, 'response', compose(version, kind, 'response', extensions), payload);
  const folder = version === '2026-04-08' ? 'shopping' : 'common';
  return check(version, 'response', [`${folder}/types/error_response.json`], payload);
}

/** A REST body, which is also the inner object of an MCP call. `use` does not matter for the catalog. */
export function requestErrors(
  version: string,
  kind: Exclude<Kind, 'error' | 'order'>,
  use: Exclude<Use, 'response'>,
  body: unknown,
  extensions: string[] = [],
): string[] {
  return check(version, use, compose(version, kind, 'request', extensions), body);
}

/** The kind of payload that a standard tool answers with when it succeeds. */
export function kindOfTool(tool: string): Kind {
  const kind = /checkout|cart|search|lookup|product|order|booking/.exec(tool)?.[0];
  if (!kind) throw new Error(`${tool} is not a standard tool.`);
  return kind as Kind;
}

function listedIn(payload: unknown): string[] {
  const capabilities = (payload as Schema | null)?.ucp?.capabilities ?? {};
  return Array.isArray(capabilities) ? capabilities.map((entry) => entry?.name) : Object.keys(capabilities);
}

function compose(version: string, kind: Exclude<Kind, 'error'>, side: string, extensions: string[]): string[] {
  const { capability, file, part } = RESOURCES[kind];
  const inner = part ? `/$defs/${part}_${side}` : '';
  const names = kind === 'checkout' ? [capability, 'checkout', 'checkout_response_with_ap2'] : [capability];
  const additions = [...filesOf(version)].flatMap(([path, schema]) => {
    const name = path !== file && extensions.includes(schema.name) && names.find((each) => schema.$defs?.[each]);
    return name ? [`${path}#/$defs/${name}${inner}`] : [];
  });
  return [`${file}#${inner}`, ...additions];
}

function folderOf(version: string): string {
  return version > '2026-08-25' ? 'draft' : version;
}

const files = new Map<string, Map<string, Schema>>();

function filesOf(version: string): Map<string, Schema> {
  const root = join(SHARED, 'ucp/schemas', folderOf(version), 'schemas');
  if (!files.has(root)) {
    const paths = readdirSync(root, { recursive: true, encoding: 'utf8' }).filter((path) => path.endsWith('.json'));
    const read = (path: string): Schema => JSON.parse(readFileSync(join(root, path), 'utf8'));
    files.set(root, new Map(paths.map((path) => [path.replaceAll('\\', '/'), read(path)])));
  }
  return files.get(root) as Map<string, Schema>;
}

const validators = new Map<string, Ajv2020>();

function ajvFor(version: string, use: Use): Ajv2020 {
  const key = `${folderOf(version)} ${use}`;
  if (!validators.has(key)) {
    const ajv = new Ajv2020({ strict: false, allErrors: true, validateSchema: false, inlineRefs: false });
    addFormats(ajv);
    for (const schema of filesOf(version).values()) ajv.addSchema(annotated(schema, use) as Schema);
    validators.set(key, ajv);
  }
  return validators.get(key) as Ajv2020;
}

function check(version: string, use: Use, refs: string[], value: unknown): string[] {
  const errors = refs.flatMap((ref) => {
    const validate = ajvFor(version, use).getSchema(`https://ucp.dev/${folderOf(version)}/schemas/${ref}`);
    if (!validate) throw new Error(`UCP ${version} has no schema ${ref}.`);
    return validate(value) ? [] : (validate.errors ?? []).map((error) => `${error.instancePath} ${error.message}`);
  });
  return [...new Set(errors)];
}

/** Applies each property's `ucp_request` or `ucp_response`, without which the schemas reject valid requests. */
function annotated(node: unknown, use: Use): unknown {
  if (Array.isArray(node)) return node.map((item) => annotated(item, use));
  if (typeof node !== 'object' || node === null) return node;
  const schema: Schema = Object.fromEntries(Object.entries(node).map(([key, value]) => [key, annotated(value, use)]));
  for (const [name, property] of Object.entries<Schema>(schema.properties ?? {})) {
    const presence = presenceOf(use === 'response' ? property?.ucp_response : property?.ucp_request, use);
    if (!presence) continue;
    schema.required = (schema.required ?? []).filter((other: string) => other !== name);
    if (presence === 'required') schema.required.push(name);
    if (presence === 'omit') delete schema.properties[name];
  }
  return schema;
}

function presenceOf(annotation: Schema | string | undefined, use: Use): string | undefined {
  if (typeof annotation !== 'object') return annotation;
  return annotation.transition ? annotation.transition.from : presenceOf(annotation[use], use);
}
