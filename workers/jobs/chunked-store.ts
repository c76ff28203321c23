import { toJson } from '../core/json-text.ts';

/** In UTF-16 units. A stored value may hold 2 MB. */
const CHUNK_LENGTH = 500_000;

/** An object's JSON in small parts: each member by itself, and each item of a member that is a list. */
function* jsonParts(value: object): Generator<string> {
  const members = Object.entries(value).filter(([, member]) => member !== undefined);
  yield '{';
  for (const [position, [name, member]] of members.entries()) {
    yield `${position > 0 ? ',' : ''}${toJson(name)}:`;
    if (!Array.isArray(member)) {
      yield toJson(member);
      continue;
    }
    yield '[';
    for (const [index, item] of member.entries()) yield `${index > 0 ? ',' : ''}${toJson(item ?? null)}`;
    yield ']';
  }
  yield '}';
}

/** Stores an object as JSON, in chunks. A recording can be a quarter of the isolate's memory, so it is never one text. */
export function writeChunked(kv: SyncKvStorage, name: string, value: object): void {
  let count = 0;
  let text = '';
  for (const part of jsonParts(value)) {
    for (text += part; text.length > CHUNK_LENGTH; ) {
      // Each chunk is encoded by itself when it is streamed, so none may end in half a character.
      const end = (text.codePointAt(CHUNK_LENGTH - 1) ?? 0) > 0xffff ? CHUNK_LENGTH - 1 : CHUNK_LENGTH;
      kv.put(`${name} ${count++}`, text.slice(0, end));
      text = text.slice(end);
    }
  }
  kv.put(`${name} ${count++}`, text);
  kv.put(name, count);
}

export function readChunked(kv: SyncKvStorage, name: string): string | undefined {
  const length = kv.get<number>(name);
  return length ? Array.from({ length }, (_, index) => kv.get<string>(`${name} ${index}`)).join('') : undefined;
}

/** What was stored, as UTF-8, read one chunk at a time. */
export function streamChunked(kv: SyncKvStorage, name: string): ReadableStream | undefined {
  const length = kv.get<number>(name);
  if (!length) return undefined;
  let index = 0;
  return new ReadableStream({
    type: 'bytes',
    pull(controller): void {
      const chunk = kv.get<string>(`${name} ${index++}`);
      if (chunk === undefined) throw new Error('It was deleted while being read.');
      controller.enqueue(new TextEncoder().encode(chunk));
      if (index === length) controller.close();
    },
  });
}
