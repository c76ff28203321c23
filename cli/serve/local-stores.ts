import { resolve } from 'node:path';
import type { Send } from '../../workers/core/environment.ts';
import { isSwitchedOn } from '../node/connections.ts';
import { listenForProfiles, PROFILE_PATH, profileAddress } from '../node/profile-listener.ts';
import { createNodeSend } from '../node/send.ts';
import { listenAsBrowserProxy } from './browser-proxy.ts';

interface LocalStoreAccess {
  send: Send;
  /** The Worker's settings that say where stores fetch our profile, and what keeps a public page from local stores. */
  variables: Record<string, string>;
  close(): void;
}

/** Applies the settings for stores in development, which mean here what they mean to the command. */
export async function openLocalStoreAccess(settings: NodeJS.ProcessEnv, port: number): Promise<LocalStoreAccess> {
  const { CARTWRIGHT_CA_FILE: caFile, CARTWRIGHT_PROFILE_URL: published, CARTWRIGHT_PROFILE_LISTEN: listen } = settings;
  const send = createNodeSend({
    caFile: caFile && resolve(settings.INIT_CWD ?? '.', caFile),
    insecure: isSwitchedOn(settings.CARTWRIGHT_INSECURE),
  });
  const worker = `http://127.0.0.1:${port}`;
  // The Worker writes the profiles, since it holds the signing key that they publish.
  const fromWorker = (file: string): Promise<unknown> =>
    fetch(`${worker}/profiles/${file}`)
      .then((response) => (response.ok ? response.json() : undefined))
      .catch(() => undefined);
  const configured = published && { CARTWRIGHT_PROFILE_URL: profileAddress(published) };
  const listener = listen ? await listenForProfiles(listen, fromWorker) : undefined;
  const variables = { CARTWRIGHT_LOCAL_PROFILE_URL: listener?.address ?? worker + PROFILE_PATH, ...configured };
  const proxy = await listenAsBrowserProxy();
  const close = (): void => {
    listener?.close();
    proxy.close();
  };
  return { send, variables: { ...variables, BROWSER_PROXY: proxy.url }, close };
}
