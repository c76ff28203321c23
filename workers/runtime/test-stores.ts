import type { Environment } from '../core/environment.ts';
import { findTestStore } from '../test-stores/directory.ts';
import type { Bindings } from './bindings.ts';
import type { Caller } from './caller.ts';
import { toSendResult } from './send.ts';
import { settingsOf } from './settings.ts';

/** An error's code does not survive a Durable Object call, so a network fault crosses it in this header. */
export const NETWORK_FAULT_HEADER = 'x-network-fault';

export function testStoresFor(env: Bindings, caller: Caller): Environment['testStores'] {
  return {
    has: async (hostname) => findTestStore(hostname) !== undefined,
    async send(url, { method, headers, body, signal }) {
      const stub = env.TEST_STORES.get(visitorIdOf(env, caller));
      const response = await stub.fetch(url, { method, headers, body, signal, redirect: 'manual' });
      const fault = response.headers.get(NETWORK_FAULT_HEADER);
      if (fault) throw Object.assign(new Error(await response.text()), { code: fault });
      return toSendResult(response);
    },
  };
}

export function visitorIdOf(env: Bindings, caller: Caller): DurableObjectId {
  return env.TEST_STORES.idFromName(caller.testStores ?? caller.workspaceId);
}

/** A visitor's pages are at `STORES_ORIGIN/VISITOR/DOMAIN/`. */
export function pagesUrlFor(env: Bindings, visitor: DurableObjectId, domain: string): string {
  return `${settingsOf(env).CARTWRIGHT_STORES_ORIGIN}/${visitor}/${domain}`;
}

export function readPageAddress({ pathname }: URL): { visitor: string; domain: string; path: string } {
  const [, visitor = '', domain = '', ...rest] = pathname.split('/');
  return { visitor, domain, path: `/${rest.join('/')}` };
}

/** Answers every request to the stores' origin. */
export function serveStorePage(request: Request, env: Bindings): Promise<Response> | Response {
  const { visitor, domain } = readPageAddress(new URL(request.url));
  const id = findTestStore(domain) && parseVisitorId(env, visitor);
  if (!id) return new Response('There is no test store at this address.', { status: 404 });
  return env.TEST_STORES.get(id).fetch(request, { redirect: 'manual' });
}

/** The platform accepts only ids that it made, so a stranger cannot create objects by trying addresses. */
function parseVisitorId(env: Bindings, text: string): DurableObjectId | undefined {
  try {
    return env.TEST_STORES.idFromString(text);
  } catch {
    return undefined;
  }
}
