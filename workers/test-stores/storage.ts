/** One visitor's state. It is synchronous, so no two operations can interleave. Values are JSON. */
export interface Storage {
  get<T>(key: string): T | undefined;
  put(key: string, value: unknown): void;
  delete(key: string): void;
}

/** Past this many entries a visitor's oldest writes are dropped. */
export const MAX_ENTRIES = 2000;

export function memoryStorage(): Storage {
  const entries = new Map<string, string>();
  return {
    get<T>(key: string): T | undefined {
      const text = entries.get(key);
      return text === undefined ? undefined : JSON.parse(text);
    },
    put(key: string, value: unknown): void {
      entries.delete(key);
      entries.set(key, JSON.stringify(value));
      const [oldest] = entries.keys();
      if (entries.size > MAX_ENTRIES && oldest !== undefined) entries.delete(oldest);
    },
    delete(key: string): void {
      entries.delete(key);
    },
  };
}

export function withPrefix(storage: Storage, prefix: string): Storage {
  return {
    get: (key) => storage.get(prefix + key),
    put: (key, value) => storage.put(prefix + key, value),
    delete: (key) => storage.delete(prefix + key),
  };
}
