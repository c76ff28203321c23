import { limits } from './limits.ts';
import { OpenSessions } from './open-sessions.ts';

interface CacheOptions {
  lifeMs?: number;
  /** In entries, unless `set` is given sizes. */
  capacity?: number;
  now?: () => number;
}

/**
 * A memory of what was lately learned. Values are plain settled data: in workerd a promise or a client must not outlive
 * the request that made it.
 */
export class ExpiringCache<Value> {
  readonly #entries = new Map<string, { value: Value; size: number; expiresAt: number }>();
  readonly #options: Required<CacheOptions>;
  #size = 0;

  /** The default life suits what D1 said: it leaves room for replica lag inside the 30 s in which a change must hold. */
  constructor({ lifeMs = 20_000, capacity = 5000, now = () => Date.now() }: CacheOptions = {}) {
    this.#options = { lifeMs, capacity, now };
  }

  get<T extends Value = Value>(key: string): T | undefined {
    const entry = this.#entries.get(key);
    return entry && entry.expiresAt > this.#options.now() ? (entry.value as T) : undefined;
  }

  /** `bytes` is the size of the text that the value was read from. */
  set(key: string, value: Value, bytes?: number): Value {
    const { lifeMs, capacity, now } = this.#options;
    const size = bytes === undefined ? 1 : bytes + key.length;
    this.delete(key);
    if (size > capacity) return value;
    this.#entries.set(key, { value, size, expiresAt: now() + lifeMs });
    this.#size += size;
    // Entries all live equally long, so insertion order is expiry order.
    for (const [oldestKey, oldest] of this.#entries) {
      if (this.#size <= capacity && oldest.expiresAt > now()) break;
      this.delete(oldestKey);
    }
    return value;
  }

  delete(key: string): void {
    this.#size -= this.#entries.get(key)?.size ?? 0;
    this.#entries.delete(key);
  }

  forget(matches: (value: Value, key: string) => boolean): void {
    for (const [key, { value }] of this.#entries) if (matches(value, key)) this.delete(key);
  }
}

/** What is known about stores, so that a warm call is one request. */
export class StoreCache extends ExpiringCache<unknown> {
  readonly sessions: OpenSessions;

  constructor(now?: () => number, maxBytes = 8 * 1024 * 1024, sessions = new OpenSessions(now)) {
    super({ lifeMs: limits.cacheMs, capacity: maxBytes, now });
    this.sessions = sessions;
  }

  /** One that knows nothing yet, and whose MCP sessions are ended with this one's. */
  fresh(): StoreCache {
    return new StoreCache(undefined, undefined, this.sessions);
  }
}
