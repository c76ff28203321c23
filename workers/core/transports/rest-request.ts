import type { OutboundRequest } from '../http/outbound.ts';
import { asObject, isObject, type JsonObject, objectsIn } from '../json.ts';
import { toJson } from '../json-text.ts';
import { repeatsIdInUpdate, versionHas } from '../ucp/dialect.ts';
import type { Operation } from '../ucp/operations.ts';
import { readId } from '../ucp/payload.ts';
import { selectedInstrument } from '../ucp/payment.ts';
import type { Store } from '../ucp/store.ts';
import { type CallMetadata, withDefaults } from './arguments.ts';
import { agentHeader, type Call } from './connection.ts';

/** The older catalog tools take flat arguments, and `context` as a sentence. */
function fromOlderTool(operation: Operation, flat: JsonObject): JsonObject {
  const { limit, after, product_id, options, context, ...rest } = flat;
  const body = { ...rest, context: typeof context === 'string' ? { intent: context } : context };
  if (operation.action === 'search') {
    return { ...body, pagination: withDefaults(rest.pagination, { limit, cursor: after }) };
  }
  const selected = isObject(options) ? Object.entries(options).map(([name, label]) => ({ name, label })) : undefined;
  return { id: product_id, selected, ...body };
}

/** The first version completes with the one instrument alone. Servers made from its OpenAPI insist on `risk_signals`. */
function asPaymentData(body: JsonObject): JsonObject {
  const { payment, ...rest } = body;
  const chosen = selectedInstrument(payment) ?? objectsIn(asObject(payment).instruments)[0];
  return chosen && !('payment_data' in body) ? { risk_signals: {}, ...rest, payment_data: chosen } : body;
}

function innerArguments(operation: Operation, call: Call): unknown {
  const { meta: _meta, idempotency_key: _key, ...named } = call.arguments;
  if (operation.bodyKey && operation.bodyKey in named) return named[operation.bodyKey];
  if (operation.tool !== call.tool) return fromOlderTool(operation, named);
  const { id: _id, ...flat } = named;
  return operation.rest.path.includes('{id}') ? flat : named;
}

function bodyFor(operation: Operation, call: Call, store: Store): unknown {
  const body = innerArguments(operation, call);
  if (call.raw || !isObject(body)) return body;
  const { subject, action } = operation;
  if (operation.tool === 'search_catalog')
    return { ...body, context: withDefaults(body.context, call.buyerContext ?? {}) };
  if (action === 'complete' && versionHas(store.version, 'flatCard')) return asPaymentData(body);
  const repeatsId = action === 'update' && repeatsIdInUpdate(store.version, subject);
  return repeatsId ? withDefaults(body, { id: call.arguments.id }) : body;
}

/** Null when the path needs an id that the arguments lack, or that a URL would read as another path. */
function urlFor(endpoint: string, operation: Operation, call: Call): string | null {
  let { path } = operation.rest;
  if (path.includes('{id}')) {
    const id = readId(call.arguments.id);
    if (id === null || /^\.\.?$|\p{Surrogate}/u.test(id)) return null;
    path = path.split('{id}').join(encodeURIComponent(id));
  }
  const url = new URL(endpoint);
  url.pathname = url.pathname.replace(/(?<!\/)\/+$/, '') + path;
  return url.href;
}

/** Turns a call in the MCP shape into its REST request. */
export function restRequest(
  endpoint: string,
  operation: Operation,
  call: Call,
  metadata: CallMetadata,
  store: Store,
): OutboundRequest | null {
  const url = urlFor(endpoint, operation, call);
  if (url === null) return null;
  const body = operation.bodyKey === null ? undefined : toJson(bodyFor(operation, call, store));
  const headers = {
    accept: 'application/json',
    ...(body !== undefined && { 'content-type': 'application/json' }),
    ...agentHeader(metadata.profileUrl),
    'request-id': call.requestId ?? crypto.randomUUID(),
    ...(metadata.idempotencyKey && { 'idempotency-key': metadata.idempotencyKey }),
    ...(versionHas(store.version, 'signatureHeader') && { 'request-signature': 'unsigned' }),
  };
  return { transport: 'rest', method: call.restMethod ?? operation.rest.method, url, headers, body };
}
