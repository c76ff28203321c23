import { limits } from './limits.ts';

interface Entry {
  value: unknown;
  bytes: number;
  expiresAt: number;
}

/**
 * What was lately learned about stores, so that a warm call is one request. Values are plain settled data: in workerd
 * a promise or a client must not outlive the request that made it.
 */
export class StoreCache {
  readonly #entries = new Map<string, Entry>();
  readonly #maxBytes: number;
  readonly #now: () => number;
  #bytes = 0;

  constructor(now: () => number = Date.now, maxBytes = 8 * 1024 * 1024) {
    this.#now = now;
    this.#maxBytes = maxBytes;
  }

  get<T>(key: string): T | undefined {
    const entry = this.#entries.get(key);
    return entry && entry.expiresAt > this.#now() ? (entry.value as T) : undefined;
  }

  /** `bytes` is the size of the text that the value was read from. */
  set(key: string, value: unknown, bytes: number): void {
    this.delete(key);
    const entry = { value, bytes: bytes + key.length, expiresAt: this.#now() + limits.cacheMs };
    if (entry.bytes > this.#maxBytes) return;
    this.#entries.set(key, entry);
    this.#bytes += entry.bytes;
    // Entries all live equally long, so insertion order is expiry order.
    for (const [oldestKey, oldest] of this.#entries) {
      if (this.#bytes <= this.#maxBytes && oldest.expiresAt > this.#now()) break;
      this.delete(oldestKey);
    }
  }

  delete(key: string): void {
    this.#bytes -= this.#entries.get(key)?.bytes ?? 0;
    this.#entries.delete(key);
  }
}
