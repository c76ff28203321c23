import { isObject, type JsonObject } from '../json.ts';
import { toJson } from '../json-text.ts';
import { operationFor } from '../ucp/operations.ts';

export function isIdempotencyKey(name: string): boolean {
  return /^idempotency[-_]?key$/i.test(name);
}

/** The same text for the same arguments, whatever their order and their idempotency key. */
export function canonicalArguments(args: unknown): string {
  return toJson(args, (name, value: unknown) => {
    if (isIdempotencyKey(name)) return undefined;
    if (!isObject(value)) return value;
    if (name === 'meta' && Object.keys(value).every(isIdempotencyKey)) return undefined;
    return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
  });
}

/** Equal for calls that would do the same thing. Completing one checkout is the same thing however it is paid for. */
export function fingerprint(tool: string, args: JsonObject | null | undefined): string {
  const id = operationFor(tool)?.effect === 'order' ? args?.id : undefined;
  return `${tool} ${canonicalArguments(id ?? args)}`;
}
