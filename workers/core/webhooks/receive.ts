import type { Webhook } from '../environment.ts';
import { byteLength } from '../text.ts';
import { inboxInPath } from './address.ts';

export const MAX_WEBHOOK_BYTES = 128 * 1024;
const MAX_HEADER_BYTES = 16 * 1024;

export type Posted = Pick<Webhook, 'headers' | 'body'>;

/** Where webhooks go. `receive` gives the HTTP status to answer with, and gets undefined for one that is too large. */
export interface WebhookReceiver {
  receive(inbox: string, posted: Posted | undefined): number | Promise<number>;
}

/** Takes a POST, and gives the status to answer it with. */
export async function receiveWebhook(
  receiver: WebhookReceiver,
  path: string,
  ...request: Parameters<typeof readPosted>
): Promise<number> {
  const inbox = inboxInPath(path);
  return inbox ? receiver.receive(inbox, await readPosted(...request)) : 404;
}

/** Reads what anyone may have posted. Undefined when it is too large. */
async function readPosted(
  headers: Iterable<[string, string]>,
  chunks: AsyncIterable<Uint8Array> | null,
): Promise<Posted | undefined> {
  const entries = [...headers];
  if (byteLength(entries.join()) > MAX_HEADER_BYTES) return undefined;
  // A byte order mark is part of what was signed.
  const decoder = new TextDecoder('utf-8', { fatal: false, ignoreBOM: true });
  let [body, bytes] = ['', 0];
  for await (const chunk of chunks ?? []) {
    bytes += chunk.byteLength;
    if (bytes > MAX_WEBHOOK_BYTES) return undefined;
    body += decoder.decode(chunk, { stream: true });
  }
  return { headers: Object.fromEntries(entries), body: body + decoder.decode() };
}
