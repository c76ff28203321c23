import type { ProfileReader } from './context.ts';

const LOOPBACK = /^(localhost|127(\.\d{1,3}){3}|\[::1\])$/;
const MAX_PROFILES = 100;
const MAX_BYTES = 256 * 1024;
const TIMEOUT_MS = 10_000;
const KEEP_MS = 60_000;

/** Fetches profiles on loopback, keeping each for a minute, and leaves every other address unread. */
export function loopbackProfileReader(): ProfileReader {
  const kept = new Map<string, { profile: unknown; until: number }>();
  return async (url, options) => {
    if (!LOOPBACK.test(new URL(url).hostname)) return undefined;
    const known = kept.get(url);
    if (known && !options?.fresh && known.until > Date.now()) return known.profile;
    const profile = await fetchProfile(url);
    if (kept.size >= MAX_PROFILES) kept.clear();
    kept.set(url, { profile, until: Date.now() + KEEP_MS });
    return profile;
  };
}

/** Any other address counts as gone, and no redirect is followed, so that no caller can aim the store at a third party. */
export async function postToLoopback(request: Request): Promise<number> {
  if (!LOOPBACK.test(new URL(request.url).hostname)) return 410;
  const response = await fetch(request, { redirect: 'manual', signal: AbortSignal.timeout(TIMEOUT_MS) });
  await response.body?.cancel();
  return response.status;
}

async function fetchProfile(url: string): Promise<unknown> {
  const response = await fetch(url, { redirect: 'manual', signal: AbortSignal.timeout(TIMEOUT_MS) });
  const { readJson } = await import('./kit/http.ts');
  const body = await readJson(response, MAX_BYTES);
  if (response.status !== 200) throw new Error(`it answered HTTP ${response.status}`);
  return body ?? null;
}
