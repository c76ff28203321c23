import type { Answer } from './outbound.ts';

/** All that an audit or the script will wait, in total, for an endpoint that asks it to. */
export const MAX_WAIT_MS = 20_000;
export const RETRIES = 2;
const UNSTATED_WAIT_MS = 1000;

export function waitAskedBy({
  status,
  headers,
  text,
}: Pick<Answer, 'status' | 'headers' | 'text'>): number | undefined {
  if (status !== 429 && status !== 503) return undefined;
  const stated = headers['retry-after']?.trim() ?? /"retry_after"\s*:\s*(\d+)/.exec(text.slice(0, 4096))?.[1] ?? '';
  const waitMs = /^\d+(\.\d+)?$/.test(stated)
    ? Number(stated) * 1000
    : Date.parse(stated) - (Date.parse(headers.date ?? '') || Date.now());
  // A store that is down, and does not say for how long, is not worth waiting for.
  if (Number.isNaN(waitMs)) return status === 429 ? UNSTATED_WAIT_MS : undefined;
  return Math.max(0, waitMs);
}
