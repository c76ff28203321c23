import type { BuyerContext, Exchange, Failure } from '../../contract/common.ts';
import type { Note } from '../../contract/discover.ts';
import type { StoreCache } from '../cache.ts';
import type { HttpClient, NoAnswer } from '../http/outbound.ts';
import type { JsonObject } from '../json.ts';
import { toJson } from '../json-text.ts';
import { LODGING, SHOPPING } from '../ucp/capabilities.ts';
import type { ToolFacts } from '../ucp/effects.ts';
import { operationFor } from '../ucp/operations.ts';
import type { Store } from '../ucp/store.ts';

export type Transport = 'mcp' | 'rest';

/** One visit's way to one store. */
export interface StoreConnection {
  store: Store;
  httpClient: HttpClient;
  cache: StoreCache;
  /** Who is asking and with which credentials. MCP sessions and tool lists are cached under it. */
  scope: string;
  /** Gathers what was worked around on the way. */
  advice: Note[];
  /** For ending an MCP session, which may be long after this visit. With no client, the store is not told. */
  afterwards: { scope: string; openClient(): Promise<HttpClient | undefined> };
}

/** A call that may change something at the store, about to be sent. */
export interface Write {
  transport: Transport | 'webmcp';
  mayOrder: boolean;
  /** Null for a page's tool, which is sent none. */
  idempotencyKey: string | null;
  /** The key came from the caller, and cannot be replaced. */
  isKeyChosen?: boolean;
}

/** Awaited before each attempt at a write. It may throw to stop it, or give the key that it should carry instead. */
export type BeforeWrite = (write: Write) => Promise<string | undefined>;

export interface Call {
  tool: string;
  /** In the MCP shape, on either transport. */
  arguments: JsonObject;
  /** Add nothing to the arguments. */
  raw?: boolean;
  buyerContext?: BuyerContext;
  /** In place of the negotiated profile; null names none. */
  profileUrl?: string | null;
  /** Giving these three again repeats a request byte for byte. Each is made up when absent. */
  idempotencyKey?: string;
  rpcId?: string | number;
  requestId?: string;
  /** In place of the operation's own. */
  restMethod?: string;
  /** Shown what an MCP server lists of the tool before the call is sent; throws to stop it. */
  vet?(tool: ToolFacts): void;
  beforeWrite?: BeforeWrite;
}

export interface ListedTool extends ToolFacts {
  description: string;
  inputSchema: unknown;
  /** The entry as the store listed it. */
  raw: JsonObject;
}

/** A failure, with the two facts that the fallback policy turns on. */
export interface CallError {
  failure: Failure;
  /** The other transport might do better. */
  fallsBack: boolean;
  /** False when the store never got the call, or plainly turned it down. */
  mayHaveRun: boolean;
}

/** One try at a call, on one transport. Nothing in it is masked but the exchange. */
export interface Attempt {
  transport: Transport;
  /** Null when the store answered the call, be it with a business error. */
  error: CallError | null;
  result: unknown;
  payload: unknown;
  /** The arguments with what we added. */
  arguments: JsonObject;
  /** The tool as the store lists it, if it does. */
  listed: ListedTool | null;
  /** The call's own exchange; null when there was no answer to it. */
  exchange: Exchange | null;
}

export function refused(failure: Failure): CallError {
  return { failure, fallsBack: false, mayHaveRun: false };
}

export function transportFailed(failure: Failure): CallError {
  return { failure, fallsBack: true, mayHaveRun: true };
}

export function inconclusive(failure: Failure): CallError {
  return { failure, fallsBack: false, mayHaveRun: true };
}

/** An attempt that got no answer. */
export function unanswered(transport: Transport, call: Call, error: CallError | null): Attempt {
  return { transport, error, result: null, payload: null, arguments: call.arguments, listed: null, exchange: null };
}

const NO_CONNECTION = ['dns_failed', 'connection_failed', 'tls_failed', 'too_many_redirects'];

export function undelivered({ failure, neverSent }: NoAnswer): CallError {
  const isOtherHttpError = failure.code === 'bot_wall' && failure.status !== 401 && failure.status !== 403;
  return { failure, fallsBack: NO_CONNECTION.includes(failure.code) || isOtherHttpError, mayHaveRun: !neverSent };
}

export function advise(connection: StoreConnection, note: Note): void {
  if (!connection.advice.some(({ code }) => code === note.code)) connection.advice.push(note);
}

/** The endpoint of the tool's own service, else of the store's main one. Never chosen by position alone. */
export function endpointFor(store: Store, transport: Transport, tool = ''): string | undefined {
  const own = operationFor(tool)?.service;
  const ofOwnService = store.endpoints.filter(({ service }) => service === own);
  const offered = (ofOwnService.length > 0 ? ofOwnService : store.endpoints).filter((e) => e.transport === transport);
  const of = (name: string): (typeof offered)[number] | undefined => offered.find(({ service }) => service === name);
  // Another service's MCP server may list the tool, but its REST routes are its own.
  const other = transport === 'mcp' || ofOwnService.length > 0 ? offered[0] : undefined;
  return (of(SHOPPING) ?? of(LODGING) ?? other)?.url;
}

/** The `UCP-Agent` header, whose value is a structured-field string. */
export function agentHeader(profileUrl: string | null): Record<string, string> {
  if (profileUrl === null) return {};
  const printable = profileUrl.replace(/[^\x20-\x7e]/gu, (odd) => new URLSearchParams({ '': odd }).toString().slice(1));
  return { 'ucp-agent': `profile=${toJson(printable)}` };
}
