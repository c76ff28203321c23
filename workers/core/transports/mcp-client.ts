import own from '../../../package.json' with { type: 'json' };
import { endpointAdvice } from '../failures/problems.ts';
import { asObject, asString, type JsonObject } from '../json.ts';
import { advise, agentHeader, type CallError, type StoreConnection } from './connection.ts';
import { post, type RpcId, type RpcReply } from './json-rpc.ts';
import { errorOfReply } from './mcp-errors.ts';
import { MODERN_REVISION, modernRequest, refusesForRevision } from './mcp-modern.ts';
import { keepOpen, noteEnded, type Session, sessionCacheKey, sessionHeaders } from './mcp-session.ts';

const HANDSHAKE_REVISION = '2025-11-25';
const CLIENT_INFO = { name: 'cartwright', version: own.version };
const HEADER_VALUE = /^[\x21-\x7e]{1,4096}$/;
const SESSION_GONE = /not initiali[sz]ed|(no valid|invalid|unknown|missing|expired) (mcp[- ])?session|mcp-session-id/i;

export interface RequestOptions {
  id?: RpcId;
  headers?: Record<string, string>;
  /** The called tool's schema, from which the 2026-07-28 revision takes some headers. */
  inputSchema?: unknown;
  placesOrder?: boolean;
}

/** Speaks MCP to one endpoint for the length of one visit. Only the session outlives it, in the cache. */
export class McpClient {
  readonly connection: StoreConnection;
  readonly url: string;
  readonly #cacheKey: string;
  #session: Session | undefined;
  #notified: Promise<unknown> | undefined;
  #renewal: Promise<CallError | null> | undefined;
  #probedList: RpcReply | undefined;

  constructor(connection: StoreConnection, url: string) {
    this.connection = connection;
    this.url = url;
    this.#cacheKey = sessionCacheKey(connection, url);
    this.#session = connection.cache.get(this.#cacheKey);
    keepOpen(connection, url, this.#session);
  }

  /** The server has given no sign yet of speaking MCP. */
  get isUnproven(): boolean {
    return !this.#session?.revision;
  }

  /** The server shook hands and keeps no session, so requests to it may overlap freely. */
  get isStateless(): boolean {
    return !this.isUnproven && this.#session?.id === undefined;
  }

  /** Shakes hands unless a session is at hand, and then does `work`. If it is handed an error, nothing more has run. */
  static async use<T>(
    connection: StoreConnection,
    url: string,
    work: (client: McpClient, error: CallError | null) => Promise<T>,
  ): Promise<T> {
    const client = new McpClient(connection, url);
    try {
      const error = client.#session ? null : await client.#shakeHands();
      if (!error && client.isUnproven) advise(connection, endpointAdvice('no_initialize'));
      return await work(client, error);
    } finally {
      // What was sent in the background may not outlive the visit.
      await client.#notified;
    }
  }

  /** Sends one request, and again only if the server says that it has forgotten the session, and so did not run it. */
  async request(method: string, params: JsonObject, options: RequestOptions = {}): Promise<RpcReply> {
    const session = this.#session;
    let reply = await this.#send(method, params, options);
    if (isSessionGone(reply, session, options.placesOrder)) {
      noteEnded(this.connection, this.url, session);
      this.#renewal ??= this.#shakeHands();
      const error = await this.#renewal;
      if (error) return { kind: 'failed', error };
      if (this.#session !== session) reply = await this.#send(method, params, options);
    }
    if (reply.kind === 'result' || reply.kind === 'error') {
      this.connection.cache.set(this.#cacheKey, this.#session, 128);
      keepOpen(this.connection, this.url, this.#session);
    }
    return reply;
  }

  async listPage(cursor?: string): Promise<RpcReply> {
    const probed = this.#probedList;
    this.#probedList = undefined;
    return probed ?? this.request('tools/list', { ...this.#listParams(), cursor });
  }

  forget(): void {
    this.connection.cache.delete(this.#cacheKey);
  }

  /** Shopify negotiates before it lists, and looks for the profile where a call would have it. */
  #listParams(): JsonObject {
    return { arguments: { meta: { 'ucp-agent': { profile: this.connection.store.profileUrl } } } };
  }

  #send(
    method: string,
    params: JsonObject | undefined,
    options: RequestOptions,
    session = this.#session,
  ): Promise<RpcReply> {
    keepOpen(this.connection, this.url, session);
    const isNotification = method.startsWith('notifications/');
    const modern =
      session?.revision === MODERN_REVISION
        ? modernRequest(method, params, CLIENT_INFO, options.inputSchema)
        : undefined;
    const message = {
      ...(!isNotification && { id: options.id ?? newRpcId() }),
      method,
      params: modern ? modern.params : params,
    };
    return post(
      this.connection,
      this.url,
      message,
      {
        ...(options.headers ?? agentHeader(this.connection.store.profileUrl)),
        ...sessionHeaders(session),
        ...modern?.headers,
      },
      options.placesOrder,
    );
  }

  async #shakeHands(): Promise<CallError | null> {
    this.forget();
    const params = { protocolVersion: HANDSHAKE_REVISION, capabilities: {}, clientInfo: CLIENT_INFO };
    const reply = await this.#send('initialize', params, {}, { revision: null });
    if (reply.kind !== 'result') return this.#doWithoutHandshake(reply);
    const revision = asString(asObject(reply.result).protocolVersion) ?? '';
    const id = reply.answer.headers['mcp-session-id'] ?? '';
    this.#session = {
      revision: HEADER_VALUE.test(revision) ? revision : HANDSHAKE_REVISION,
      ...(HEADER_VALUE.test(id) && { id, url: reply.answer.url }),
    };
    this.#notified = this.#send('notifications/initialized', undefined, {}).catch(() => undefined);
    // Only a server that keeps a session can tell in which order requests arrive.
    if (this.#session.id) await this.#notified;
    return null;
  }

  async #doWithoutHandshake(refusal: Exclude<RpcReply, { kind: 'result' }>): Promise<CallError | null> {
    const modern = { revision: MODERN_REVISION };
    if (refusesForRevision(refusal)) {
      this.#session = modern;
      return null;
    }
    const error = errorOfReply(this.connection, refusal);
    const { code, status = 0 } = error.failure;
    const wouldRefuseAnything = refusal.kind === 'failed' || code === 'unauthorized' || status === 429 || status > 501;
    if (wouldRefuseAnything) return { ...error, mayHaveRun: false };
    const probe = await this.#send('tools/list', this.#listParams(), {}, modern);
    if (probe.kind === 'failed') return { ...probe.error, mayHaveRun: false };
    if (probe.kind === 'result') this.#probedList = probe;
    this.#session = probe.kind === 'result' && 'resultType' in asObject(probe.result) ? modern : { revision: null };
    if (probe.kind === 'result') this.connection.cache.set(this.#cacheKey, this.#session, 128);
    return null;
  }
}

/** Ids must not repeat within a session, which outlives this client. */
function newRpcId(): number {
  return Math.floor(Math.random() * 2 ** 31) + 1;
}

function isSessionGone(reply: RpcReply, session: Session | undefined, placesOrder = false): boolean {
  if (reply.kind === 'result' || reply.kind === 'failed') return false;
  const words = reply.answer.text.slice(0, 1000);
  // These come from a server that did look at the request, and sends the matching HTTP status.
  if (reply.kind === 'error' && [-32601, -32602, -32603].includes(reply.error.code)) return false;
  // A checkout is a "session" too, and an order is resent only when no other reading is possible.
  const isDoubtful =
    /checkout|booking|payment|order/i.test(words) || (reply.kind === 'error' && !/session|initiali[sz]ed/i.test(words));
  if (placesOrder && isDoubtful) return false;
  const { status } = reply.answer;
  return status === 404 ? session?.id !== undefined : status === 400 && SESSION_GONE.test(words);
}
