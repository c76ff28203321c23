import { networkFailure } from '../failures/network.ts';
import type { Answer, Delivery, Door, OutboundRequest } from '../net/outbound.ts';
import { sleep } from '../time.ts';

export const MAX_REQUESTS = 100;
export const MAX_AT_ONCE = 4;
/** All that an audit will wait, in total, for a store that asks it to. */
export const MAX_WAIT_MS = 20_000;

const RETRIES = 2;
const UNSTATED_WAIT_MS = 1000;

/** Keeps everything that goes through a door within the audit's manners: so many requests, so many at once, and no sooner than asked. */
export class Pacer {
  /** Why nothing more is being sent. */
  stopped: string | null = null;
  /** The door, with its requests paced. */
  readonly door: Door;
  readonly #inner: Door;
  readonly #signal: AbortSignal | undefined;
  readonly #waiting: (() => void)[] = [];
  #running = 0;
  /** The most requests that one send has turned into, by redirects. */
  #hops = 1;
  #pause: Promise<void> = Promise.resolve();
  #resumeAt = 0;
  #waitedMs = 0;

  constructor(door: Door, signal?: AbortSignal) {
    this.#inner = door;
    this.#signal = signal;
    const send: Door['send'] = (request) => this.#paced(request);
    this.door = new Proxy(door, {
      get(target, name: keyof Door): unknown {
        const member = name === 'send' ? send : target[name];
        return typeof member === 'function' ? member.bind(target) : member;
      },
    });
  }

  /** How many more sends there is room for, after those under way or waiting. */
  get remaining(): number {
    return Math.floor((MAX_REQUESTS - this.door.exchanges.length) / this.#hops) - this.#running - this.#waiting.length;
  }

  async #paced(request: OutboundRequest): Promise<Delivery> {
    if (this.#running < MAX_AT_ONCE) this.#running++;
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
    for (let retries = 0; ; retries++) {
      for (let awaited: unknown; awaited !== this.#pause; await awaited) awaited = this.#pause;
      if (this.remaining + this.#waiting.length < 0)
        this.stopped ??= `The audit reached its limit of ${MAX_REQUESTS} requests.`;
      if (this.stopped)
        return {
          ok: false,
          failure: networkFailure('connection_failed', { detail: this.stopped }),
          neverSent: retries === 0,
        };
      const delivery = await this.#inner.send(request);
      if (!delivery.ok) return delivery;
      if (request.transport !== 'manifest') this.#hops = Math.max(this.#hops, delivery.redirects.length + 1);
      const waitMs = waitAskedBy(delivery);
      if (waitMs === undefined || !this.#holdFor(waitMs) || retries === RETRIES || request.placesOrder) return delivery;
    }
  }

  /** Holds every request back. False when the store asks for longer than an audit will wait. */
  #holdFor(waitMs: number): boolean {
    const now = Date.now();
    const addedMs = now + waitMs - Math.max(now, this.#resumeAt);
    if (addedMs <= 0) return true;
    this.#waitedMs += addedMs;
    if (this.#waitedMs > MAX_WAIT_MS) {
      this.stopped ??= `The store asked for more than ${MAX_WAIT_MS / 1000} s of waiting, so the audit stopped.`;
      return false;
    }
    this.#resumeAt = now + waitMs;
    this.#pause = sleep(waitMs, this.#signal);
    return true;
  }
}

function waitAskedBy({ status, headers, text }: Answer): number | undefined {
  if (status !== 429 && status !== 503) return undefined;
  const stated = headers['retry-after']?.trim() ?? /"retry_after"\s*:\s*(\d+)/.exec(text.slice(0, 4096))?.[1] ?? '';
  const waitMs = /^\d+(\.\d+)?$/.test(stated)
    ? Number(stated) * 1000
    : Date.parse(stated) - (Date.parse(headers.date ?? '') || Date.now());
  // A store that is down, and does not say for how long, is not worth waiting for.
  if (Number.isNaN(waitMs)) return status === 429 ? UNSTATED_WAIT_MS : undefined;
  return Math.max(0, waitMs);
}
