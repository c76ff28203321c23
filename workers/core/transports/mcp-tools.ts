import { mcpFailure } from '../failures/mcp.ts';
import { networkFailure } from '../failures/network.ts';
import { endpointAdvice } from '../failures/problems.ts';
import { asArray, asObject, asString, isObject } from '../json.ts';
import { toJson } from '../json-text.ts';
import { limits } from '../limits.ts';
import { plural } from '../text.ts';
import { advise, type CallError, inconclusive, type ListedTool, transportFailed } from './connection.ts';
import type { RpcReply } from './json-rpc.ts';
import type { McpClient } from './mcp-client.ts';
import { errorOfReply, errorOfResult } from './mcp-errors.ts';

/** The tools that were read, which after an error are those of the pages before it. */
export interface Listing {
  tools: ListedTool[];
  error: CallError | null;
}

/** What a call needs to know of a server. Plain data, so that it can be cached. */
export interface KnownTools {
  tools: ListedTool[];
  /** The server has no `tools/list`, and may take operations as methods, as January's examples do. */
  lacksList: boolean;
  takesMethods?: boolean;
}

function cacheKey({ connection, url }: McpClient): string {
  return toJson(['mcp-tools', connection.scope, url, connection.store.profileUrl]);
}

export function cachedTools(client: McpClient): KnownTools | undefined {
  return client.connection.cache.get(cacheKey(client));
}

export function cacheTools(client: McpClient, known: KnownTools, bytes = 0): KnownTools {
  client.connection.cache.set(cacheKey(client), known, bytes);
  return known;
}

function readListedTool(raw: unknown): ListedTool[] {
  if (!isObject(raw) || typeof raw.name !== 'string' || raw.name === '') return [];
  const readOnly = asObject(raw.annotations).readOnlyHint === true;
  return [
    { name: raw.name, description: asString(raw.description) ?? '', readOnly, inputSchema: raw.inputSchema, raw },
  ];
}

function errorOfPage({ connection }: McpClient, reply: RpcReply): CallError | null {
  if (reply.kind === 'result') {
    if (Array.isArray(asObject(reply.result).tools)) return null;
    const notAList = transportFailed(mcpFailure('invalid_jsonrpc', { case: 'not_a_list' }));
    return errorOfResult(connection, reply.answer, reply.result, null) ?? notAList;
  }
  const error = errorOfReply(connection, reply);
  const { code, status, rpc_code } = error.failure;
  if (code !== 'tool_not_found') return error;
  return { ...error, failure: mcpFailure('tool_not_found', { case: 'no_list', status, rpc_code }) };
}

function reasonToStop(entries: number, cursors: ReadonlySet<string>, next: string | undefined): string | undefined {
  if (entries > limits.tools || (next && entries === limits.tools)) {
    return `Cartwright reads at most ${plural(limits.tools, 'tool')}.`;
  }
  if (next === undefined) return undefined;
  if (cursors.has(next)) return 'The store gave the same cursor twice.';
  return cursors.size + 1 >= limits.toolPages ? `Cartwright reads at most ${limits.toolPages} pages.` : undefined;
}

async function readPages(client: McpClient): Promise<{ entries: unknown[]; bytes: number; error: CallError | null }> {
  const cursors = new Set<string>();
  let entries: unknown[] = [];
  let bytes = 0;
  for (let cursor: string | undefined; ; ) {
    const reply = await client.listPage(cursor);
    const error = errorOfPage(client, reply);
    const page = asObject(reply.kind === 'result' && reply.result);
    const listed = new Set(entries.map((entry) => asObject(entry).name));
    const fresh = asArray(page.tools).filter((entry) => !listed.has(asObject(entry).name));
    // The empty string is a cursor like any other. A store that meant it as the end refuses it, or starts again.
    const meantTheEnd = error
      ? error.failure.layer === 'mcp' && !isOutage(error)
      : fresh.length < asArray(page.tools).length;
    if (cursor === '' && meantTheEnd) {
      advise(client.connection, endpointAdvice('tool_list_empty_cursor'));
      return { entries, bytes, error: null };
    }
    if (error || reply.kind !== 'result') return { entries, bytes, error };
    bytes += reply.answer.bytes;
    if (bytes > limits.replyBytes) {
      const detail = 'The pages of the tool list come to more than 4 MiB.';
      return { entries, bytes, error: inconclusive(networkFailure('reply_too_large', { detail })) };
    }
    cursor = asString(page.nextCursor);
    // A store that ignores cursors gives the first page again, which is not a second set of tools.
    entries = entries.concat(cursor !== undefined && cursors.has(cursor) ? fresh : page.tools);
    const detail = reasonToStop(entries.length, cursors, cursor);
    if (detail) advise(client.connection, endpointAdvice('tool_list_cut', { detail }));
    if (detail || cursor === undefined) return { entries: entries.slice(0, limits.tools), bytes, error: null };
    cursors.add(cursor);
  }
}

function isOutage({ failure: { status = 0 } }: CallError): boolean {
  return status === 429 || status > 501;
}

/** Asks a connected server for all its tools, and leaves a whole list in the cache. */
export async function listMcpTools(client: McpClient): Promise<Listing> {
  const { entries, bytes, error } = await readPages(client);
  const tools = entries.flatMap(readListedTool);
  if (tools.length < entries.length) {
    const detail = `${plural(entries.length - tools.length, 'entry has', 'entries have')} no name.`;
    advise(client.connection, endpointAdvice('tool_unreadable', { detail }));
  }
  if (!error) cacheTools(client, { tools, lacksList: false }, bytes);
  return { tools, error };
}
