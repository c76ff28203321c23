import { createParser } from 'eventsource-parser';
import type { Delivery, OutboundRequest } from '../http/outbound.ts';
import { asObject, type JsonObject } from '../json.ts';
import { toJson } from '../json-text.ts';
import { isNumber } from '../numbers.ts';
import { sleep } from '../time.ts';
import type { StoreConnection } from './connection.ts';
import { type Body, readBody } from './read-body.ts';

const MAX_SERVER_REQUESTS = 10;
const MAX_RESUMPTIONS = 30;
const UNSTATED_RETRY_MS = 1000;

/** The events that answer one POST. They are read until one is the response, since a stream may stay open. */
export class EventStream {
  response: Body | undefined;
  readonly #connection: StoreConnection;
  readonly #request: OutboundRequest;
  readonly #isResponse: (value: unknown) => boolean;
  readonly #answers: Promise<unknown>[] = [];
  /** Whether events are being read as they arrive, which they are only from a stream that is labelled as one. */
  #isLive = false;
  #lastEventId: string | undefined;
  #retryMs = UNSTATED_RETRY_MS;
  readonly #parser = createParser({
    onEvent: ({ id, data }) => {
      this.#lastEventId = id ?? this.#lastEventId;
      this.#read(data);
    },
    onRetry: (ms) => {
      this.#retryMs = ms;
    },
  });

  constructor(connection: StoreConnection, request: OutboundRequest, isResponse: (value: unknown) => boolean) {
    this.#connection = connection;
    this.#request = request;
    this.#isResponse = isResponse;
  }

  /** Sends the request. A server may end the stream early and have the rest fetched, which sends no call again. */
  async open(): Promise<Delivery> {
    const { httpClient } = this.#connection;
    const endsAt = Date.now() + httpClient.timeoutMs;
    const onEventText = (text: string): boolean => {
      this.#isLive = true;
      this.#parser.feed(text);
      return this.response !== undefined;
    };
    try {
      const first = await httpClient.send({ ...this.#request, onEventText });
      let latest = first;
      for (let count = 0; count < MAX_RESUMPTIONS && this.#canResume(latest); count++) {
        const timeoutMs = endsAt - Date.now() - this.#retryMs;
        if (timeoutMs <= 0) break;
        const headers = { ...this.#headers(), accept: 'text/event-stream', 'last-event-id': `${this.#lastEventId}` };
        await sleep(this.#retryMs);
        this.#parser.reset();
        const { transport, url } = this.#request;
        latest = await httpClient.send({ transport, method: 'GET', url, headers, timeoutMs, onEventText });
      }
      // A GET that is turned down says nothing about the call, which did arrive.
      return this.response || (!latest.ok && latest.failure.code === 'timeout') ? latest : first;
    } finally {
      await Promise.all(this.#answers);
    }
  }

  /** Reads what is left: a last event that was never finished, or the `whole` of an unlabelled stream. */
  end(whole: string): void {
    const unread = this.#isLive ? '' : whole;
    this.#isLive = false;
    this.#parser.feed(`${unread}\n\n`);
  }

  #canResume(delivery: Delivery): boolean {
    const wasCutOff = delivery.ok ? delivery.status === 200 : delivery.failure.code === 'connection_failed';
    return wasCutOff && !this.response && /^[\x20-\x7e]{1,4096}$/.test(this.#lastEventId ?? '');
  }

  #headers(): Record<string, string> {
    const { 'idempotency-key': _key, 'content-type': _type, ...ofTheSession } = this.#request.headers ?? {};
    return ofTheSession;
  }

  #read(data: string): void {
    if (this.response || !/"(result|error|id)"/.test(data)) return;
    const body = readBody(this.#connection, data);
    if (body.error || this.#isResponse(body.value)) this.response = body;
    else if (this.#isLive) this.#answer(asObject(body.value));
  }

  /** The server waits on its own request. We declare no capabilities, so `ping` is the only one that we serve. */
  #answer({ id, method }: JsonObject): void {
    const isRequest = typeof method === 'string' && (typeof id === 'string' || isNumber(id));
    if (!isRequest || this.#answers.length >= MAX_SERVER_REQUESTS) return;
    const outcome = method === 'ping' ? { result: {} } : { error: { code: -32601, message: 'Method not found' } };
    const { transport, url } = this.#request;
    const headers = { ...this.#headers(), 'content-type': 'application/json' };
    const body = toJson({ jsonrpc: '2.0', id, ...outcome });
    this.#answers.push(
      this.#connection.httpClient.send({ transport, method: 'POST', url, headers, body }).catch(() => undefined),
    );
  }
}
