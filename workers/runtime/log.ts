import { toJson } from '../core/json-text.ts';

type Fields = Record<string, string | number | boolean | null | undefined>;

/** A library's message may quote an address or a token. Of an address, only the host is kept. */
function withoutSecrets(_name: string, value: unknown): unknown {
  if (typeof value !== 'string') return value;
  return value
    .replace(/\b((?:http|ws)s?:\/\/)(?:[^\s/?#]*@)?([^\s/?#]*)\S*/gi, '$1$2')
    .replace(/[0-9a-f]{40,}/gi, '[masked]');
}

/** One JSON line. Callers pass route patterns and ids, never addresses, headers or bodies, which may hold secrets. */
export function log(event: string, fields: Fields): void {
  console.log(toJson({ level: 'info', event, ...fields }, withoutSecrets));
}

export function logError(event: string, error: unknown, fields: Fields = {}): void {
  // drizzle puts a query's parameters in its message, and the reason in `cause`.
  const reason = error instanceof Error && 'params' in error ? error.cause : error;
  const stack = reason instanceof Error ? reason.stack : String(reason);
  console.error(toJson({ level: 'error', event, ...fields, error: stack }, withoutSecrets));
}
