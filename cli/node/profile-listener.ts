import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { parseUrl } from '../../workers/core/http/address.ts';
import { toJson } from '../../workers/core/json-text.ts';
import { invalidField } from '../../workers/core/request-error.ts';
import { PROFILE_HEADERS } from '../../workers/core/ucp/platform-profile.ts';
import { profileWithInbox } from '../../workers/core/webhooks/address.ts';
import { receiveWebhook, type WebhookReceiver } from '../../workers/core/webhooks/receive.ts';
import { inboxes } from './inboxes.ts';

export const PROFILE_PATH = '/profiles/{version}.json';

const LISTEN_FIELD = '--profile-listen (CARTWRIGHT_PROFILE_LISTEN)';
const EVERY_INTERFACE = ['0.0.0.0', '[::]'];

interface ProfileListener {
  /** Where a local store finds the profile, with `{version}` in it. */
  address: string;
  close(): void;
}

/** Serves our platform profiles and takes the webhooks that they ask for. It tells nothing else, so it is safe to show to a container or a tunnel. */
export async function listenForProfiles(
  setting: string,
  read: (file: string) => unknown,
  receiver: WebhookReceiver & { urlOf(inbox: string): string | undefined } = inboxes,
): Promise<ProfileListener> {
  const [, host = '127.0.0.1', port] = /^(?:([\w.-]+|\[[\da-f:]+\]):)?(\d{1,5})$/i.exec(setting.trim()) ?? [];
  if (!port || Number(port) > 65_535) throw invalidField(LISTEN_FIELD, `Give PORT or HOST:PORT, not "${setting}".`);

  const server = createServer(async (request, response) => {
    const { method, url = '' } = request;
    if (method === 'POST') {
      const status = await receiveWebhook(receiver, url, headersOf(request), request).catch(() => 400);
      return void response.writeHead(status).end();
    }
    const file = method === 'GET' || method === 'HEAD' ? /^\/profiles\/(\d[\w.-]*)(?:\?|$)/.exec(url)?.[1] : undefined;
    const profile = file && (await profileWithInbox(file, read, (inbox) => receiver.urlOf(inbox)));
    if (profile) response.writeHead(200, PROFILE_HEADERS).end(toJson(profile));
    else response.writeHead(404).end();
  });
  await once(server.listen(Number(port), host.replace(/^\[|\]$/g, '')), 'listening').catch(({ code }) => {
    throw invalidField(
      LISTEN_FIELD,
      `${host}:${port} ${code === 'EADDRINUSE' ? 'is in use' : `cannot be opened (${code})`}.`,
    );
  });
  server.unref();
  // Listening everywhere is for a container, and this is the name that Docker and Podman give it for this machine.
  const reachedAt = EVERY_INTERFACE.includes(host) ? 'host.docker.internal' : host;
  return {
    address: `http://${reachedAt}:${(server.address() as AddressInfo).port}${PROFILE_PATH}`,
    close: () => void server.close().closeAllConnections(),
  };
}

function headersOf({ headersDistinct }: IncomingMessage): [string, string][] {
  return Object.entries(headersDistinct).map(([name, values = []]) => [name, values.join(', ')]);
}

/** Checks the address of our published profile. A bare origin, such as a tunnel's, is taken to lead to the listener. */
export function profileAddress(setting: string): string {
  const text = setting.trim();
  const url = parseUrl(text);
  if (!url || !/^https?:$/.test(url.protocol)) {
    const example = `https://example.com${PROFILE_PATH}`;
    throw invalidField('--profile-url (CARTWRIGHT_PROFILE_URL)', `Give a whole URL, such as ${example}.`);
  }
  return url.href === `${url.origin}/` ? url.origin + PROFILE_PATH : url.href.replace(/%7Bversion%7D/gi, '{version}');
}
