import { type Envelope, HEAD_HEADER, type Head, type SendError } from '../contract/launcher.ts';
import { ExpiringCache } from '../core/cache.ts';
import type { Send, SendInit, SendResult } from '../core/environment.ts';
import { fromJson, toJson } from '../core/json-text.ts';

export function toSendResult({ status, headers, body }: Response): SendResult {
  return { status, headers, body };
}

async function sendDirectly(url: string, { method, headers, body, signal }: SendInit): Promise<SendResult> {
  return toSendResult(await fetch(url, { method, headers, body, signal, redirect: 'manual', cache: 'no-store' }));
}

async function sendThrough(launcher: Fetcher, url: string, { signal, ...init }: SendInit): Promise<SendResult> {
  const body = toJson({ url, ...init } satisfies Envelope);
  const response = await launcher.fetch('http://launcher/send', { method: 'POST', body, signal });
  const head = response.headers.get(HEAD_HEADER);
  if (head) return { ...(fromJson(decodeURIComponent(head)) as Head), body: response.body };
  const { message, ...marks } = await response.json<SendError>();
  throw Object.assign(new Error(message), marks);
}

/** Plain HTTP servers on loopback that answered a moment ago: sooner than any closes an idle connection. */
const justAnswered = new ExpiringCache<boolean>({ lifeMs: 1500, capacity: 100 });
const PLAIN_LOOPBACK = /^http:\/\/(?:localhost|127\.0\.0\.1):\d+(?=\/)/;

/** Node adds nothing to a quick series of calls to a server on this machine, except a third of their overhead. */
async function sendLocally(launcher: Fetcher, url: string, init: SendInit): Promise<SendResult> {
  const origin = init.local && PLAIN_LOOPBACK.exec(url)?.[0];
  if (!origin) return sendThrough(launcher, url, init);
  const isDirect = justAnswered.get(origin) && init.method === 'POST' && !init.placesOrder && !init.headers.host;
  try {
    const result = await (isDirect ? sendDirectly(url, init) : sendThrough(launcher, url, init));
    justAnswered.set(origin, true);
    return result;
  } catch (error) {
    justAnswered.set(origin, false);
    throw error;
  }
}

/**
 * Deployed, requests leave by `fetch`. Under the launcher they leave through Node, which can trust a development
 * certificate, refuses a public name that resolves to a private address, and knows whether a failed request was sent.
 */
export function createSend(launcher: Fetcher | undefined): Send {
  return launcher ? (url, init) => sendLocally(launcher, url, init) : sendDirectly;
}

export async function resolveThrough(launcher: Fetcher, hostname: string): Promise<string[]> {
  return (await launcher.fetch(`http://launcher/resolve?name=${encodeURIComponent(hostname)}`)).json();
}
