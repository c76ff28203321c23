import type { Delivery, Door } from '../../net/outbound.ts';

const FIRST_EVENT = /^(?:data|event):/m;
const BODILESS = new Set([204, 205, 304]);

/** Gives a provider's client a `fetch` that goes through the door, and keeps what the door made of the last request. */
export class Wire {
  readonly #door: Door;
  #last: Promise<Delivery> | undefined;
  #replay = false;

  constructor(door: Door) {
    this.#door = door;
  }

  /** Undefined when the client sent nothing. */
  async lastDelivery(): Promise<Delivery | undefined> {
    return this.#last;
  }

  /** Answers the next request with the last reply, without sending anything. */
  replayOnce(): void {
    this.#replay = true;
  }

  readonly fetch: typeof globalThis.fetch = async (url, init) => {
    if (this.#replay && this.#last) {
      this.#replay = false;
      return toResponse(await this.#last);
    }
    const relay = new Relay();
    this.#last = this.#door.send({
      transport: 'model',
      method: init?.method ?? 'POST',
      url: String(url),
      headers: Object.fromEntries(new Headers(init?.headers)),
      body: typeof init?.body === 'string' ? init.body : undefined,
      onEventText: (text) => relay.add(text),
    });
    const whole = this.#last.finally(() => relay.close());
    return Promise.race([relay.response, whole.then(toResponse)]);
  };
}

function toResponse(delivery: Delivery): Response {
  if (!delivery.ok) throw new Error(delivery.failure.message);
  const { status, headers, text } = delivery;
  const type = headers['content-type'] ?? 'application/json';
  return new Response(BODILESS.has(status) ? null : text, { status, headers: { 'content-type': type } });
}

/** Passes an event stream on as it arrives. It waits for a first event, since an error can come under the same type. */
class Relay {
  readonly response: Promise<Response>;
  readonly #encoder = new TextEncoder();
  #open: (response: Response) => void = () => {};
  #controller: ReadableStreamDefaultController<Uint8Array> | undefined;
  #held = '';
  #abandoned = false;

  constructor() {
    this.response = new Promise((resolve) => {
      this.#open = resolve;
    });
  }

  /** True once nobody is reading. */
  add(text: string): boolean {
    if (this.#abandoned) return true;
    const window = this.#held.slice(-8) + text;
    this.#held += text;
    if (!this.#controller && FIRST_EVENT.test(window)) this.#start();
    if (this.#controller) {
      this.#controller.enqueue(this.#encoder.encode(this.#held));
      this.#held = '';
    }
    return false;
  }

  close(): void {
    if (!this.#abandoned) this.#controller?.close();
  }

  #start(): void {
    const body = new ReadableStream<Uint8Array>({
      start: (controller) => {
        this.#controller = controller;
      },
      cancel: () => {
        this.#abandoned = true;
      },
    });
    this.#open(new Response(body, { headers: { 'content-type': 'text/event-stream' } }));
  }
}
