import type { ClientCredentials } from '../../workers/contract/connections.ts';
import { StoreCache } from '../../workers/core/cache.ts';
import type { Environment } from '../../workers/core/environment.ts';
import type { CredentialSource } from '../../workers/core/http/credentials.ts';
import { profileDocument } from '../../workers/core/ucp/platform-profile.ts';
import type { ConnectionSettings } from './connections.ts';
import { inboxes } from './inboxes.ts';
import { tendMcpSessions } from './mcp-sessions.ts';
import { listenForProfiles, profileAddress } from './profile-listener.ts';
import { resolveHost } from './resolve.ts';
import { createNodeSend } from './send.ts';
import type { Signing } from './signing.ts';
import { IN_PROCESS_PROFILE, inProcessStores } from './test-stores.ts';

interface NodeSettings extends ConnectionSettings {
  profileUrl?: string;
  /** PORT or HOST:PORT. Without it, a free loopback port is opened when a local store first needs our profile. */
  profileListen?: string;
  /** Signs every operation, and is published in our profile. */
  signing?: Signing;
  clientCredentials?: ClientCredentials;
  /** Work to do while the first reply is awaited. */
  meanwhile?(): void;
}

let processKey: Promise<Signing> | undefined;

async function credentialsFor({ signing, clientCredentials }: NodeSettings): Promise<CredentialSource | undefined> {
  if (!clientCredentials) return signing?.credentials;
  const { credentialsInMemory } = await import('../../workers/core/auth/oauth/client-credentials.ts');
  const sources = [credentialsInMemory(clientCredentials, Date.now), ...(signing ? [signing.credentials] : [])];
  return {
    find: async (address) => (await Promise.all(sources.map((source) => source.find(address)))).flat(),
    renew: async (...asked) => (await Promise.all(sources.map((source) => source.renew(...asked)))).flat(),
  };
}

/** The core's surroundings in a Node process. Nothing that it opens keeps the process alive. */
export async function createNodeEnvironment(settings: NodeSettings = {}): Promise<Environment> {
  const configured = settings.profileUrl ? profileAddress(settings.profileUrl) : undefined;
  const signing = async (): Promise<Signing> => {
    if (settings.signing) return settings.signing;
    processKey ??= import('./signing.ts').then(({ createSigning }) => createSigning());
    return processKey;
  };
  const profileIn = async (file: string): Promise<unknown> => profileDocument(file, { keys: [(await signing()).jwk] });
  let listener = settings.profileListen ? listenForProfiles(settings.profileListen, profileIn) : undefined;
  await listener;
  const isTunnel = configured && listener && new URL(settings.profileUrl ?? '').pathname === '/';
  const served = new Set([IN_PROCESS_PROFILE, ...(isTunnel ? [configured] : [])].map((url) => new URL(url).origin));
  const listen = (): NonNullable<typeof listener> => (listener ??= listenForProfiles('0', profileIn));
  // A local store will fetch our profile, so its listener and key are made while the first reply is awaited.
  const prepare = (): unknown => Promise.allSettled([listen(), signing()]);
  const begun = new Set<() => unknown>();
  const beginOnce = (work: () => unknown): void => {
    if (!begun.has(work)) setImmediate(work);
    begun.add(work);
  };
  const cache = new StoreCache();
  tendMcpSessions(cache.sessions);
  return {
    mode: 'local',
    send: createNodeSend(settings, ({ local }) => {
      if (local && !configured) beginOnce(prepare);
      if (settings.meanwhile) beginOnce(settings.meanwhile);
    }),
    resolve: settings.resolve ?? resolveHost,
    now: Date.now,
    testStores: inProcessStores(profileIn),
    profiles: {
      configured,
      async own({ local, testStore }): Promise<string | undefined> {
        if (testStore) return IN_PROCESS_PROFILE;
        if (!local) return undefined;
        const { address } = await listen();
        served.add(new URL(address).origin);
        return address;
      },
    },
    cache,
    credentials: await credentialsFor(settings),
    sign: async (request) => (await signing()).sign(request),
    openInbox: (url, options) => (served.has(new URL(url).origin) ? inboxes.open(url, options) : undefined),
  };
}
