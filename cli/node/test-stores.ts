import type { Environment, Send } from '../../workers/core/environment.ts';
import { profileWithInbox } from '../../workers/core/webhooks/address.ts';
import { receiveWebhook } from '../../workers/core/webhooks/receive.ts';
import type { TestStore } from '../../workers/test-stores/directory.ts';
import { inboxes } from './inboxes.ts';
import { PROFILE_PATH } from './profile-listener.ts';

const PROFILE_ORIGIN = 'https://cartwright.invalid';

/** The address that a store in this process is given for our profile. It is read from memory, never fetched. */
export const IN_PROCESS_PROFILE = PROFILE_ORIGIN + PROFILE_PATH;

async function sendWebhook({ url, headers, body }: Request): Promise<number> {
  const { origin, pathname } = new URL(url);
  return origin === PROFILE_ORIGIN ? receiveWebhook(inboxes, pathname, headers, body) : 410;
}

/** Their list holds the code of every fault, which a visit to a real store need not load. */
async function find(hostname: string): Promise<TestStore | undefined> {
  if (!hostname.endsWith('.local')) return undefined;
  return (await import('../../workers/test-stores/directory.ts')).findTestStore(hostname);
}

/** The built-in stores, answered in this process. Their carts and orders last as long as it does. */
export function inProcessStores(profileIn: (file: string) => unknown): Environment['testStores'] {
  const hosts = new Map<string, (request: Request) => Promise<Response>>();

  async function readProfile(url: string): Promise<unknown> {
    if (!url.startsWith(`${PROFILE_ORIGIN}/`)) return undefined;
    const profile = await profileWithInbox(url.slice(url.lastIndexOf('/') + 1), profileIn, (id) => inboxes.urlOf(id));
    if (!profile) throw new Error('it answered HTTP 404');
    return profile;
  }

  const send: Send = async (url, { method, headers, body, signal }) => {
    const { hostTestStore } = await import('../../workers/test-stores/host.ts');
    const { hostname } = new URL(url);
    const store = (await find(hostname)) as TestStore;
    const answer = hosts.get(hostname) ?? hostTestStore({ store, readProfile, sendWebhook });
    hosts.set(hostname, answer);
    return answer(new Request(url, { method, headers, body, signal }));
  };
  return {
    has: async (hostname) => (await find(hostname)) !== undefined,
    send,
    anew: () => inProcessStores(profileIn),
  };
}
