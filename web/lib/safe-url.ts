import { MASK } from '../../workers/core/http/rewrite.ts';

/** An address from a store, if it is an absolute http(s) one and no part of it is masked. */
export function safeUrl(value: unknown): string | undefined {
  if (typeof value !== 'string' || !URL.canParse(value) || value.includes(MASK)) return undefined;
  const url = new URL(value);
  return url.protocol === 'https:' || url.protocol === 'http:' ? url.href : undefined;
}
