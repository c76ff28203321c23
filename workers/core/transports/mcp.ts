import { storeSaid } from '../failures/define.ts';
import { mcpFailure } from '../failures/mcp.ts';
import { endpointAdvice } from '../failures/problems.ts';
import { isObject, type JsonObject } from '../json.ts';
import { toJson } from '../json-text.ts';
import { versionHas } from '../ucp/dialect.ts';
import { mayOrder } from '../ucp/effects.ts';
import { operationFor } from '../ucp/operations.ts';
import { payloadOf } from '../ucp/payload.ts';
import { type CallMetadata, mcpArguments, prepareToSend } from './arguments.ts';
import {
  type Attempt,
  advise,
  agentHeader,
  type Call,
  type CallError,
  type ListedTool,
  type StoreConnection,
  unanswered,
} from './connection.ts';
import type { RpcReply } from './json-rpc.ts';
import { McpClient } from './mcp-client.ts';
import { blamesAnotherTool, errorOfReply, errorOfResult } from './mcp-errors.ts';
import { cachedTools, cacheTools, type KnownTools, listMcpTools } from './mcp-tools.ts';
import { readBody } from './read-body.ts';

function unsent(call: Call, error: CallError): Attempt {
  return unanswered('mcp', call, { ...error, mayHaveRun: false });
}

function readOutcome(
  connection: StoreConnection,
  reply: RpcReply,
  isListed: boolean,
): Pick<Attempt, 'error' | 'result' | 'payload'> {
  if (reply.kind !== 'result') return { error: errorOfReply(connection, reply), result: null, payload: null };
  // JSON inside a text block escaped the limits on the reply around it.
  let pastLimit: CallError | undefined;
  const payload = payloadOf(reply.result, (text) => {
    const body = readBody(connection, text, { repair: false });
    pastLimit ??= body.error;
    return body.value;
  });
  return {
    error: pastLimit ?? errorOfResult(connection, reply.answer, reply.result, payload, isListed),
    result: reply.result,
    payload,
  };
}

/** Stores match a retry to its idempotency key by the raw body, so the same write always has the same id. FNV-1a. */
function rpcIdOf(write: string): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < write.length; index++) hash = Math.imul(hash ^ write.charCodeAt(index), 0x01000193);
  return hash >>> 1 || 1;
}

async function send(client: McpClient, call: Call, metadata: CallMetadata, known?: KnownTools): Promise<Attempt> {
  const { connection } = client;
  const { profileUrl, idempotencyKey } = metadata;
  const listed = findTool(known, call);
  const sent = mcpArguments(call, listed?.inputSchema, metadata, connection.store);
  const beside: JsonObject =
    versionHas(connection.store.version, 'profileBesideArguments') && profileUrl
      ? { _meta: { ucp: { profile: profileUrl } } }
      : {};
  const options = {
    id: call.rpcId ?? (idempotencyKey ? rpcIdOf(toJson([idempotencyKey, call.tool, sent])) : undefined),
    headers: { ...agentHeader(profileUrl), ...(idempotencyKey && { 'idempotency-key': idempotencyKey }) },
    inputSchema: listed?.inputSchema,
    placesOrder: mayOrder(listed ?? { name: call.tool }),
  };
  const reply =
    known?.takesMethods && operationFor(call.tool)
      ? await client.request(call.tool, { ...sent, ...beside }, options)
      : await client.request('tools/call', { name: call.tool, arguments: sent, ...beside }, options);
  return {
    transport: 'mcp',
    ...readOutcome(connection, reply, listed !== null),
    arguments: sent,
    listed,
    exchange: reply.answer?.exchange ?? null,
  };
}

function findTool(known: KnownTools | undefined, call: Call): ListedTool | null {
  return known?.tools.find(({ name }) => name === call.tool) ?? null;
}

/** A call can do without the list, unless the way it failed shows that the call would fail too. */
async function learnTools(client: McpClient): Promise<KnownTools | CallError> {
  const { tools, error } = await listMcpTools(client);
  if (!error) return { tools, lacksList: false };
  const { layer, code, rpc_code } = error.failure;
  const isUnreachable = layer === 'network' && code !== 'reply_too_large';
  if (isUnreachable || (client.isUnproven && rpc_code === undefined && code !== 'reply_too_large')) return error;
  return cacheTools(client, { tools: [], lacksList: code === 'tool_not_found' });
}

/** A catalog read in the protocol's shape is harmless, so on a cold start it need not wait for the tool list. */
function canOverlapList(client: McpClient, call: Call): boolean {
  const operation = operationFor(call.tool);
  const isCatalogRead = operation?.tool === call.tool && operation.subject === 'catalog';
  return isCatalogRead && isObject(call.arguments.catalog) && client.isStateless;
}

async function sendWithTools(client: McpClient, call: Call, metadata: CallMetadata): Promise<Attempt> {
  const cached = cachedTools(client);
  const [known, early] = await Promise.all([
    cached ?? learnTools(client),
    !cached && canOverlapList(client, call) ? send(client, call, metadata) : undefined,
  ]);
  if ('failure' in known) return early ?? unsent(call, known);
  const listed = findTool(known, call);
  if (early) {
    const intended = mcpArguments(call, listed?.inputSchema, metadata, client.connection.store);
    const guessedRight = toJson(intended) === toJson(early.arguments);
    if (guessedRight || early.error?.failure.layer === 'network') return { ...early, listed };
  }
  // A name that is listed twice has to pass as both.
  const namesakes = known.tools.filter(({ name }) => name === call.tool);
  for (const tool of listed ? namesakes : [{ name: call.tool }]) call.vet?.(tool);
  await prepareToSend(client.connection, 'mcp', call, listed ?? { name: call.tool }, metadata);
  const attempt = await send(client, call, metadata, known);
  const lacksToolsCall = known.lacksList && !known.takesMethods && attempt.error?.failure.rpc_code === -32601;
  if (
    !lacksToolsCall ||
    !operationFor(call.tool) ||
    !versionHas(client.connection.store.version, 'operationsAsMethods')
  )
    return attempt;
  const asMethod = await send(client, call, metadata, { ...known, takesMethods: true });
  if (asMethod.error?.failure.code !== 'tool_not_found') {
    cacheTools(client, { ...known, takesMethods: true });
    advise(client.connection, endpointAdvice('operations_as_methods'));
  }
  return asMethod;
}

function refineUnknownTool(attempt: Attempt, tool: string, { profileUrl }: CallMetadata): Attempt {
  const { error, listed } = attempt;
  if (error?.failure.code !== 'tool_not_found') return attempt;
  const { store_message = '', status, rpc_code } = error.failure;
  const capability = operationFor(tool)?.capability;
  const needs = capability && profileUrl && `It needs ${capability} in the agent's profile, ${profileUrl}.`;
  const detail = [storeSaid(store_message), needs].filter(Boolean).join(' ');
  const failure = listed
    ? mcpFailure('tool_not_found', { case: 'listed', detail, store_message, status, rpc_code })
    : error.failure;
  return { ...attempt, error: { ...error, failure, mayHaveRun: blamesAnotherTool(store_message, tool) } };
}

export async function callOverMcp(
  connection: StoreConnection,
  url: string,
  call: Call,
  metadata: CallMetadata,
): Promise<Attempt> {
  return McpClient.use(connection, url, async (client, error) =>
    error ? unsent(call, error) : refineUnknownTool(await sendWithTools(client, call, metadata), call.tool, metadata),
  );
}
