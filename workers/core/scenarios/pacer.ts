import { networkFailure } from '../failures/network.ts';
import type { Delivery, HttpClient, OutboundRequest } from '../http/outbound.ts';
import { MAX_WAIT_MS, RETRIES, waitAskedBy } from '../http/retry-after.ts';
import { RequestError } from '../request-error.ts';
import { sleep } from '../time.ts';
import type { Interruption } from './interruption.ts';

export interface RequestLimits {
  requests: number;
  atOnce: number;
  /** It waits when our own limit for the host is reached, in place of failing. */
  isPatient?: boolean;
}

/** Keeps everything that goes through an HTTP client within a run's limits: so many requests, so many at once, and no sooner than asked. */
export class Pacer {
  /** The HTTP client, with its requests paced. */
  readonly httpClient: HttpClient;
  readonly maxRequests: number;
  readonly #atOnce: number;
  readonly #isPatient: boolean;
  readonly #inner: HttpClient;
  readonly interruption: Interruption;
  /** Why a transport is sent nothing more, and how long it has kept us waiting. */
  readonly #stopped = new Map<string, string>();
  readonly #waitedMs = new Map<string, number>();
  readonly #inFlight = new Set<Promise<unknown>>();
  #limit: string | null = null;
  #isCleaningUp = false;
  readonly #waiting: (() => void)[] = [];
  #running = 0;
  /** The most requests that one send has turned into, by redirects. */
  #hops = 1;
  #pause: Promise<void> = Promise.resolve();
  #resumeAt = 0;

  constructor(httpClient: HttpClient, interruption: Interruption, limits: RequestLimits) {
    this.maxRequests = limits.requests;
    this.#atOnce = limits.atOnce;
    this.#isPatient = limits.isPatient === true;
    this.#inner = httpClient;
    this.interruption = interruption;
    const send: HttpClient['send'] = (request) => this.#paced(request);
    this.httpClient = new Proxy(httpClient, {
      get(target, name: keyof HttpClient): unknown {
        const member = name === 'send' ? send : target[name];
        return typeof member === 'function' ? member.bind(target) : member;
      },
    });
  }

  /** How many more sends there is room for, after those under way or waiting. */
  get remaining(): number {
    return (
      Math.floor((this.maxRequests - this.httpClient.exchanges.length) / this.#hops) -
      this.#running -
      this.#waiting.length
    );
  }

  get isBusy(): boolean {
    return this.#running > 0;
  }

  /** The first reason for which anything was held back. */
  get stopped(): string | null {
    return this.#limit ?? [...this.#stopped.values()][0] ?? null;
  }

  stoppedFor(transport: string): string | null {
    if (this.interruption.happened && !this.#isCleaningUp) return 'The audit was interrupted.';
    return this.#limit ?? this.#stopped.get(transport) ?? null;
  }

  /** Lets requests through again after an interruption. */
  beginCleanUp(): void {
    this.#isCleaningUp = true;
  }

  /** Drops what is still in flight, and waits until that is on record. */
  async close(): Promise<void> {
    this.interruption.end();
    await Promise.allSettled(this.#inFlight);
  }

  async #send(request: OutboundRequest): Promise<Delivery> {
    const sending = this.#inner.send(request);
    this.#inFlight.add(sending);
    void sending.catch(() => undefined).then(() => this.#inFlight.delete(sending));
    if (this.#isCleaningUp) return sending;
    const dropped: Delivery = { ok: false, failure: networkFailure('cancelled'), neverSent: false };
    return this.interruption.within(sending, dropped);
  }

  async #paced(request: OutboundRequest): Promise<Delivery> {
    if (this.#running < this.#atOnce) this.#running++;
    else await new Promise<void>((resume) => this.#waiting.push(resume));
    try {
      return await this.#withRetries(request);
    } finally {
      const next = this.#waiting.shift();
      if (next) next();
      else this.#running--;
    }
  }

  async #withRetries(request: OutboundRequest): Promise<Delivery> {
    let throttled: Delivery | undefined;
    for (let retries = 0; ; ) {
      for (let awaited: unknown; awaited !== this.#pause; await awaited) awaited = this.#pause;
      if (this.remaining + this.#waiting.length < 0)
        this.#limit ??= `The audit reached its limit of ${this.maxRequests} requests.`;
      const detail = this.stoppedFor(request.transport);
      if (detail) return throttled ?? { ok: false, failure: networkFailure('cancelled', { detail }), neverSent: true };
      const delivery = await this.#send(request).catch((error: unknown) => this.#sitOut(error));
      if (!delivery) continue;
      if (!delivery.ok) return delivery;
      if (request.transport !== 'manifest') this.#hops = Math.max(this.#hops, delivery.redirects.length + 1);
      const waitMs = waitAskedBy(delivery);
      if (waitMs === undefined || !this.#holdFor(waitMs, request.transport)) return delivery;
      if (retries++ === RETRIES || request.placesOrder) return delivery;
      throttled = delivery;
    }
  }

  /** A deployment sends one host only so many requests a minute, which a long run has to wait out. */
  #sitOut(error: unknown): undefined {
    const { code, retryAfter } =
      error instanceof RequestError ? error.data : { code: undefined, retryAfter: undefined };
    if (code !== 'rate_limited' || !retryAfter || !this.#isPatient) throw error;
    this.#pause = sleep(1000 * retryAfter, this.interruption.waitSignal);
  }

  /** Holds every request back. False when the store asks for longer than an audit will wait. */
  #holdFor(waitMs: number, transport: string): boolean {
    const now = Date.now();
    const addedMs = now + waitMs - Math.max(now, this.#resumeAt);
    if (addedMs <= 0) return true;
    const waitedMs = (this.#waitedMs.get(transport) ?? 0) + addedMs;
    this.#waitedMs.set(transport, waitedMs);
    if (waitedMs > MAX_WAIT_MS) {
      this.#stopped.set(transport, `The store asked for more than ${MAX_WAIT_MS / 1000} s of waiting.`);
      return false;
    }
    this.#resumeAt = now + waitMs;
    this.#pause = sleep(waitMs, this.interruption.waitSignal);
    return true;
  }
}
