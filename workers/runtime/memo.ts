/** A small per-isolate memory of what D1 said lately, which keeps D1 off the request path. */
export class Memo<Value> {
  readonly #entries = new Map<string, { value: Value; expiresAt: number }>();
  readonly #lifeMs: number;
  readonly #maxEntries: number;

  /** The default life leaves room for replica lag inside the 30 s in which a change must hold everywhere. */
  constructor(lifeMs = 20_000, maxEntries = 5000) {
    this.#lifeMs = lifeMs;
    this.#maxEntries = maxEntries;
  }

  get(key: string): Value | undefined {
    const entry = this.#entries.get(key);
    return entry && entry.expiresAt > Date.now() ? entry.value : undefined;
  }

  set(key: string, value: Value): Value {
    this.#entries.delete(key);
    this.#entries.set(key, { value, expiresAt: Date.now() + this.#lifeMs });
    for (const oldest of this.#entries.keys()) {
      if (this.#entries.size <= this.#maxEntries) break;
      this.#entries.delete(oldest);
    }
    return value;
  }

  forget(matches: (value: Value, key: string) => boolean): void {
    for (const [key, { value }] of this.#entries) if (matches(value, key)) this.#entries.delete(key);
  }
}
