import type { BuyerContext } from '../../contract/common.ts';
import { endpointAdvice } from '../failures/problems.ts';
import { asObject, asString, isObject, type JsonObject } from '../json.ts';
import { invalidField } from '../request-error.ts';
import { resolveRef } from '../schema/refs.ts';
import { versionHas } from '../ucp/dialect.ts';
import { knownEffect, mayOrder, type ToolFacts } from '../ucp/effects.ts';
import { operationFor } from '../ucp/operations.ts';
import type { Store } from '../ucp/store.ts';
import { advise, type Call, type StoreConnection, type Transport } from './connection.ts';

/** What a request says about itself, in headers and in `meta` alike. The caller's own arguments win. */
export interface CallMetadata {
  profileUrl: string | null;
  /** Null for a call that only reads. */
  idempotencyKey: string | null;
  isKeyChosen: boolean;
}

export function metadataFor(call: Call, store: Store): CallMetadata {
  const meta = asObject(call.arguments.meta);
  const typedKey = asString(meta['idempotency-key'] ?? call.arguments.idempotency_key);
  const chosenKey = typedKey || call.idempotencyKey;
  if (chosenKey && !/^[\x20-\x7e]+$/.test(chosenKey)) {
    throw invalidField(
      typedKey ? 'arguments' : 'idempotency_key',
      'An idempotency key goes in a header, so it must be printable ASCII.',
    );
  }
  const chosenProfile = call.profileUrl === undefined ? store.profileUrl : call.profileUrl;
  const onlyReads = knownEffect({ name: call.tool }) === 'read';
  return {
    profileUrl: asString(asObject(meta['ucp-agent']).profile) ?? chosenProfile,
    idempotencyKey: typedKey || (onlyReads ? null : (chosenKey ?? crypto.randomUUID())),
    isKeyChosen: Boolean(chosenKey),
  };
}

/** The last step before a call is sent. It settles the key in `metadata`, which every attempt at the call shares. */
export async function prepareToSend(
  connection: StoreConnection,
  transport: Transport,
  call: Call,
  tool: ToolFacts,
  metadata: CallMetadata,
): Promise<void> {
  const { idempotencyKey, isKeyChosen } = metadata;
  if (knownEffect(tool) === 'read') {
    if (!isKeyChosen) metadata.idempotencyKey = null;
    return;
  }
  const key = await call.beforeWrite?.({ transport, mayOrder: mayOrder(tool), idempotencyKey, isKeyChosen });
  if (!key || key === idempotencyKey) return;
  metadata.idempotencyKey = key;
  advise(connection, endpointAdvice('idempotency_key_reused'));
}

/** Follows one local `$ref`, and the wrapper that makes a field optional, to the schema that says what a field is. */
function plainSchema(schema: unknown, root: unknown): JsonObject {
  const outer = asObject(schema);
  const choices = outer.anyOf ?? outer.oneOf ?? outer.allOf;
  const chosen = Array.isArray(choices) ? asObject(choices.find((choice) => asObject(choice).type !== 'null')) : {};
  const inner = { ...chosen, ...outer };
  return typeof inner.$ref === 'string' ? { ...asObject(resolveRef(root, inner.$ref)), ...inner } : inner;
}

/** The schema of a declared field, or undefined. */
export function declaredField(schema: unknown, name: string, root: unknown = schema): JsonObject | undefined {
  const properties = asObject(plainSchema(schema, root).properties);
  return Object.hasOwn(properties, name) ? plainSchema(properties[name], root) : undefined;
}

function isObjectSchema(schema: JsonObject | undefined): boolean {
  return schema !== undefined && ([schema.type].flat().includes('object') || (!schema.type && 'properties' in schema));
}

function admits(schema: unknown, name: string): boolean {
  return declaredField(schema, name) !== undefined || asObject(schema).additionalProperties !== false;
}

/** Fills what is absent. A value that is not an object was typed on purpose, and stays. */
export function withDefaults(typed: unknown, defaults: JsonObject): unknown {
  if (typed !== undefined && !isObject(typed)) return typed;
  const absent = Object.entries(defaults).filter(([name, value]) => value !== undefined && typed?.[name] === undefined);
  return absent.length === 0 ? typed : { ...typed, ...Object.fromEntries(absent) };
}

/** The protocol's own tools take `meta` whether or not they declare it, unless they are an older store's namesakes. */
function takesMeta(call: Call, schema: unknown): boolean {
  if (declaredField(schema, 'meta')) return true;
  const operation = operationFor(call.tool);
  if (operation?.tool !== call.tool || !admits(schema, 'meta')) return false;
  const declaresNothing = Object.keys(asObject(asObject(schema).properties)).length === 0;
  return declaresNothing || declaredField(schema, operation.bodyKey ?? 'id') !== undefined;
}

function metaFor(call: Call, schema: unknown, metadata: CallMetadata): unknown {
  const { profileUrl, idempotencyKey } = metadata;
  const typed = call.arguments.meta;
  const metaSchema = declaredField(schema, 'meta');
  const isProtocolMeta = operationFor(call.tool) !== undefined || declaredField(metaSchema, 'ucp-agent', schema);
  if (!takesMeta(call, schema) || !isProtocolMeta || (typed !== undefined && !isObject(typed))) return typed;
  const agent = withDefaults(typed?.['ucp-agent'], { profile: profileUrl ?? undefined });
  const key = admits(metaSchema, 'idempotency-key') ? (idempotencyKey ?? undefined) : undefined;
  return withDefaults(agent === undefined ? typed : { ...typed, 'ucp-agent': agent }, { 'idempotency-key': key });
}

function contextFor(call: Call, schema: unknown, context: BuyerContext): JsonObject {
  const { catalog } = call.arguments;
  const added: JsonObject = {};
  if (call.tool === 'search_catalog' && isObject(catalog)) {
    const catalogSchema = declaredField(schema, 'catalog');
    const declared = declaredField(catalogSchema, 'context', schema);
    const takesIt = declared?.type ? isObjectSchema(declared) : admits(catalogSchema, 'context');
    const merged = takesIt ? withDefaults(catalog.context, context) : undefined;
    if (merged !== undefined) added.catalog = { ...catalog, context: merged };
  }
  if (isObjectSchema(declaredField(schema, 'context'))) added.context = withDefaults(call.arguments.context, context);
  return added;
}

/** The arguments as typed, plus what is absent and the tool takes. `schema` is undefined for an unlisted tool. */
export function mcpArguments(call: Call, schema: unknown, metadata: CallMetadata, store: Store): JsonObject {
  if (call.raw) return call.arguments;
  const hasMeta = !versionHas(store.version, 'profileBesideArguments') || declaredField(schema, 'meta') !== undefined;
  const action = operationFor(call.tool)?.action;
  const isKeyedAtTop =
    schema === undefined
      ? versionHas(store.version, 'keyAsArgument') && (action === 'complete' || action === 'cancel')
      : declaredField(schema, 'idempotency_key') !== undefined;
  const added = {
    ...contextFor(call, schema, call.buyerContext ?? {}),
    meta: hasMeta ? metaFor(call, schema, metadata) : undefined,
    idempotency_key: isKeyedAtTop
      ? (call.arguments.idempotency_key ?? metadata.idempotencyKey ?? undefined)
      : undefined,
  };
  return { ...call.arguments, ...Object.fromEntries(Object.entries(added).filter(([, value]) => value !== undefined)) };
}
