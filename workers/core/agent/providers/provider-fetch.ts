import type { Exchange, Failure } from '../../../contract/common.ts';
import type { Environment } from '../../environment.ts';
import { parseAddress } from '../../http/address.ts';
import { type GuardedFetch, guardedFetch, NetworkError } from '../../http/guarded-fetch.ts';

/** What came back for one request, as far as it got. The clients each hide a different part of this. */
export interface RawResponse {
  /** 0 when nothing came. */
  status: number;
  headers: Headers;
  text: string;
  failure?: Failure;
}

/** The `fetch` for a provider's client: guarded, recorded, and with its last response kept. */
export class ProviderFetch {
  readonly exchanges: Exchange[] = [];
  readonly mask: GuardedFetch['mask'];
  /** Undefined until the client sends something. */
  last: RawResponse | undefined;
  readonly #guarded: GuardedFetch;
  #replay = false;

  constructor(env: Environment, baseUrl: string) {
    const onExchange = (exchange: Exchange): void => void this.exchanges.push(exchange);
    this.#guarded = guardedFetch(env, parseAddress(baseUrl, 'model.base_url'), { onExchange });
    this.mask = this.#guarded.mask;
  }

  /** Answers the next request with the last reply, without sending anything. */
  replayOnce(): void {
    this.#replay = true;
  }

  readonly fetch: typeof globalThis.fetch = async (url, init) => {
    if (this.#replay) {
      this.#replay = false;
      return new Response(this.last?.text, { headers: this.last?.headers });
    }
    const response: RawResponse = { status: 0, headers: new Headers(), text: '' };
    this.last = response;
    const fail = (error: unknown): never => {
      if (error instanceof NetworkError) response.failure = error.failure;
      throw error;
    };
    const { status, headers, body } = await this.#guarded.fetch(url, init).catch(fail);
    Object.assign(response, { status, headers });
    const reader = body?.getReader();
    const decoder = new TextDecoder();
    const copy = new ReadableStream<Uint8Array>({
      async pull(controller): Promise<void> {
        const next = await reader?.read().catch(fail);
        if (!next || next.done) return controller.close();
        response.text += decoder.decode(next.value, { stream: true });
        controller.enqueue(next.value);
      },
      cancel: () => reader?.cancel(),
    });
    return new Response(body && copy, { status, headers });
  };
}
