import { findTestStore, type TestStore } from '../../workers/test-stores/directory.ts';
import { hostTestStore } from '../../workers/test-stores/host.ts';
import { serve } from './http-clients.ts';
import type { SeenRequest } from './server.ts';

/** Answers in the shop's place, or returns nothing to let it answer. `own` gives the shop's answer, to change. */
export type Tamper = (request: SeenRequest, own: () => Promise<Response>) => unknown;

/** A variant of the flower shop on loopback, with a clock that the test moves. It closes with the test. */
export async function serveShop(fault: string | null, tamper: Tamper = () => undefined, publicOrigin?: string) {
  const clock = { aheadMs: 0 };
  const store = findTestStore(`${fault ? `${fault}.` : ''}flower-shop.local`) as TestStore;
  const shop = hostTestStore({ store, now: () => Date.now() + clock.aheadMs });
  const server = await serve(
    async (seen) =>
      (await tamper(seen, () => shop(asRequest(seen, publicOrigin)))) ?? shop(asRequest(seen, publicOrigin)),
  );
  return { ...server, clock };
}

export function asRequest(seen: SeenRequest, origin = `http://${seen.headers.host}`) {
  const headers = seen.headers as Record<string, string>;
  return new Request(origin + seen.url, { method: seen.method, headers, body: seen.body || undefined });
}

/** Changes some members of the JSON at one path. */
export function rewriting(path: string, changes: object | ((origin: string) => object)): Tamper {
  return async (request, own) => {
    if (request.path !== path) return undefined;
    const response = await own();
    const changed = typeof changes === 'function' ? changes(request.origin) : changes;
    return Response.json({ ...(await response.json()), ...changed }, { status: response.status });
  };
}

/** Answers the consent page as a member would, and gives the address that the browser is sent back to. */
export async function consent(
  authorizationUrl: string,
  { decision = 'allow', scopes }: { decision?: string; scopes?: string[] } = {},
) {
  const granted = scopes ?? new URL(authorizationUrl).searchParams.get('scope')?.split(' ') ?? [];
  const body = new URLSearchParams([['decision', decision], ...granted.map((scope) => ['scope', scope])]);
  const response = await fetch(authorizationUrl, { method: 'POST', body, redirect: 'manual' });
  return new URL(response.headers.get('location') ?? '');
}
