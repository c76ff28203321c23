import type { Exchange, Failure } from '../../contract/common.ts';
import type { Environment, SendResult } from '../environment.ts';
import { networkFailure } from '../failures/network.ts';
import { limits } from '../limits.ts';
import type { Address } from './address.ts';
import { type Deadline, startDeadline } from './deadline.ts';
import { diagnoseError, diagnosePage } from './diagnose.ts';
import { locate, vetUrl } from './guard.ts';
import { collectHeaders, type Hop, type Received } from './hop.ts';
import { Keyring } from './keyring.ts';
import { recordExchange } from './record.ts';

/** A model's event stream spends some hundred bytes on each token. */
const MODEL_REPLY_BYTES = 4 * limits.replyBytes;

/** Libraries that take a `fetch` expect it to throw, so here a failure travels inside an error. */
export class NetworkError extends Error {
  override readonly name = 'NetworkError';
  readonly failure: Failure;

  constructor(failure: Failure) {
    super(failure.message);
    this.failure = failure;
  }
}

interface GuardedFetchOptions {
  timeoutMs?: number;
  /** Called once for each request, when its reply has ended. */
  onExchange?(exchange: Exchange): void;
}

export interface GuardedFetch {
  fetch(input: string | URL | Request, init?: RequestInit): Promise<Response>;
  /** Masks every key that has been sent, for a provider's error that repeats one. */
  mask<T>(value: T): T;
}

/** The HTTP client's guard, limits and records as a streaming `fetch` to the model at `address`. It follows no redirect. */
export function guardedFetch(env: Environment, address: Address, options: GuardedFetchOptions = {}): GuardedFetch {
  const keyring = new Keyring(address);

  async function fetch(input: string | URL | Request, init?: RequestInit): Promise<Response> {
    const given = new Request(input, { ...init, signal: null });
    const url = new URL(given.url);
    const local = env.mode === 'local' && (await locate(env, address.hostname)) === 'private';
    const vetted = await vetUrl(env, url, { mode: env.mode, local });
    if (vetted.failure) throw new NetworkError(vetted.failure);

    const body = given.body ? await given.text() : undefined;
    const request = {
      transport: 'model' as const,
      method: given.method,
      url: url.href,
      headers: collectHeaders(given.headers),
      body,
    };
    keyring.secrets.addQuery(url.href);
    const bodyOnRecord = keyring.learn(request);
    const hop = { request, url, bodyOnRecord, headers: await keyring.headersFor(request, url), local: vetted.local };
    const deadline = startDeadline(options.timeoutMs ?? limits.modelTimeoutMs, init?.signal ?? undefined);
    const startedAt = env.now();
    return stream(env, hop, deadline, (received) => {
      deadline.clear();
      options.onExchange?.(recordExchange(hop, received, { startedAt, endedAt: env.now() }, keyring.secrets));
    });
  }

  return { fetch, mask: (value) => keyring.secrets.mask(value) };
}

async function stream(
  env: Environment,
  hop: Hop,
  deadline: Deadline,
  end: (received?: Received) => void,
): Promise<Response> {
  const explain = (error: unknown): Error => {
    if (error instanceof NetworkError) return error;
    const failure = deadline.failure() ?? diagnoseError(error, hop.url).failure;
    return failure.code === 'cancelled' ? new DOMException(failure.message, 'AbortError') : new NetworkError(failure);
  };
  const { method, body } = hop.request;
  let result: SendResult;
  try {
    result = await deadline.race(
      env.send(hop.url.href, { method, headers: hop.headers, body, signal: deadline.signal, local: hop.local }),
    );
  } catch (error) {
    end();
    throw explain(error);
  }

  const { status } = result;
  const headers = collectHeaders(result.headers);
  const received = { status, headers, headersAt: env.now(), text: '' };
  const chunks = result.body?.[Symbol.asyncIterator]();
  const decoder = new TextDecoder();
  let bytes = 0;
  let ended = false;
  const finish = (complete: boolean): void => {
    if (ended) return;
    ended = true;
    if (!complete) deadline.abort();
    end({ ...received, bytes, complete });
  };
  const madeUp = status >= 520 ? diagnosePage(received, hop.url) : undefined;
  if (madeUp) {
    finish(false);
    throw new NetworkError(madeUp.failure);
  }
  const pull = async (controller: ReadableStreamDefaultController<Uint8Array>): Promise<void> => {
    try {
      const next = chunks && (await deadline.race(chunks.next()));
      if (!next || next.done) {
        finish(true);
        return controller.close();
      }
      // Twice what is recorded, so that a secret lying across the cut is still whole when it is masked.
      if (bytes < 2 * limits.exchangeBodyBytes) received.text += decoder.decode(next.value, { stream: true });
      bytes += next.value.byteLength;
      if (bytes > MODEL_REPLY_BYTES) throw new NetworkError(networkFailure('reply_too_large'));
      controller.enqueue(next.value);
    } catch (error) {
      controller.error(explain(error));
      finish(false);
    }
  };
  const readable = new ReadableStream({ pull, cancel: () => finish(false) });
  return new Response([204, 205, 304].includes(status) ? null : readable, { status, headers });
}
