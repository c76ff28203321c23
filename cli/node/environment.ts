import { StoreCache } from '../../workers/core/cache.ts';
import type { Environment } from '../../workers/core/environment.ts';
import type { CredentialSource } from '../../workers/core/net/credentials.ts';
import { profileDocument } from '../../workers/core/ucp/platform-profile.ts';
import type { ConnectionSettings } from './connections.ts';
import { listenForProfiles, profileAddress } from './profile-listener.ts';
import { resolveHost } from './resolve.ts';
import { createNodeSend } from './send.ts';
import { IN_PROCESS_PROFILE, inProcessStores } from './test-stores.ts';

interface NodeSettings extends ConnectionSettings {
  profileUrl?: string;
  /** PORT or HOST:PORT. Without it, a free loopback port is opened when a local store first needs our profile. */
  profileListen?: string;
  /** Signs every operation, and is published in our profile. */
  signing?: { jwk: object; credentials: CredentialSource };
}

/** The core's surroundings in a Node process. Nothing that it opens keeps the process alive. */
export async function createNodeEnvironment(settings: NodeSettings = {}): Promise<Environment> {
  const send = createNodeSend(settings);
  const configured = settings.profileUrl ? profileAddress(settings.profileUrl) : undefined;
  const keys = settings.signing ? [settings.signing.jwk] : [];
  const profileIn = (file: string): unknown => profileDocument(file, { keys });
  let listener = settings.profileListen ? listenForProfiles(settings.profileListen, profileIn) : undefined;
  await listener;
  return {
    mode: 'local',
    send,
    resolve: settings.resolve ?? resolveHost,
    now: Date.now,
    testStores: inProcessStores(profileIn),
    profiles: {
      configured,
      async own({ local, testStore }): Promise<string | undefined> {
        if (testStore) return IN_PROCESS_PROFILE;
        if (!local) return undefined;
        listener ??= listenForProfiles('0', profileIn);
        return (await listener).address;
      },
    },
    cache: new StoreCache(),
    credentials: settings.signing?.credentials,
  };
}
