import { RequestError } from '../core/request-error.ts';

const WINDOW_SECONDS = 60;

/** Counts one request against a rate-limit binding, and throws a 429 past its limit. */
export async function countRequest(limiter: RateLimit | undefined, key: string, detail: string): Promise<void> {
  if (!limiter || (await limiter.limit({ key })).success) return;
  throw new RequestError(429, 'rate_limited', `${detail} Try again in a minute.`, { retryAfter: WINDOW_SECONDS });
}
