import { resolve } from 'node:path';
import type { Send } from '../../workers/core/environment.ts';
import { webhookUrl } from '../../workers/core/webhooks/address.ts';
import { isSwitchedOn } from '../node/connections.ts';
import { listenForProfiles, PROFILE_PATH, profileAddress } from '../node/profile-listener.ts';
import { createNodeSend } from '../node/send.ts';
import { listenAsBrowserProxy } from './browser-proxy.ts';

const HOP_HEADER = /^(?:host|connection|keep-alive|content-length|transfer-encoding|expect|upgrade)$/;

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
  const toWorker: Parameters<typeof listenForProfiles>[2] = {
    urlOf: (inbox) => listener && webhookUrl(new URL(listener.address).origin, inbox),
    async receive(inbox, posted): Promise<number> {
      if (!posted) return 413;
      const headers = Object.entries(posted.headers).filter(([name]) => !HOP_HEADER.test(name));
      return (await fetch(webhookUrl(worker, inbox), { method: 'POST', headers, body: posted.body })).status;
    },
  };
  const listener = listen ? await listenForProfiles(listen, fromWorker, toWorker) : undefined;
  const variables = { CARTWRIGHT_LOCAL_PROFILE_URL: listener?.address ?? worker + PROFILE_PATH, ...configured };
  const proxy = await listenAsBrowserProxy();
  const close = (): void => {
    listener?.close();
    proxy.close();
  };
  return { send, variables: { ...variables, BROWSER_PROXY: proxy.url }, close };
}
