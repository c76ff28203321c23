/** In UTF-16 units. A stored value may hold 2 MB. */
const PIECE_LENGTH = 500_000;

/** Stores a value of any size as JSON, in pieces. */
export function shelve(kv: SyncKvStorage, name: string, value: unknown): void {
  const text = JSON.stringify(value);
  const count = Math.ceil(text.length / PIECE_LENGTH);
  for (let index = 0; index < count; index++) {
    kv.put(`${name} ${index}`, text.slice(index * PIECE_LENGTH, (index + 1) * PIECE_LENGTH));
  }
  kv.put(name, count);
}

export function unshelve(kv: SyncKvStorage, name: string): string | undefined {
  const length = kv.get<number>(name);
  return length ? Array.from({ length }, (_, index) => kv.get<string>(`${name} ${index}`)).join('') : undefined;
}
