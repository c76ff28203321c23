import type { InboxOptions, Webhook, WebhookInbox } from '../environment.ts';
import { asObject, tryParse } from '../json.ts';
import { sleep } from '../time.ts';
import { readId } from '../ucp/payload.ts';
import { inboxProfileUrl, webhookUrl } from './address.ts';
import type { Posted } from './receive.ts';

export const MAX_WEBHOOKS = 64;
const SLICE_MS = 100;

class Inbox {
  readonly url: string;
  readonly #failFirst: number;
  readonly #failed = new Set<string | null>();
  readonly #untaken: Webhook[] = [];
  readonly #waiting = new Set<() => void>();
  #count = 0;

  constructor(url: string, { failFirst }: InboxOptions) {
    this.url = url;
    this.#failFirst = failFirst;
  }

  receive(posted: Posted): number {
    if (++this.#count > MAX_WEBHOOKS) return 429;
    const order = readId(asObject(tryParse(posted.body)).id);
    const fails = this.#failed.size < this.#failFirst && !this.#failed.has(order);
    if (fails) this.#failed.add(order);
    const status = fails ? 500 : 200;
    this.#untaken.push({ ...posted, url: this.url, status });
    for (const look of this.#waiting) look();
    return status;
  }

  async next(...[match, timeoutMs, signal]: Parameters<WebhookInbox['next']>): Promise<Webhook | undefined> {
    const found = new AbortController();
    let taken: Webhook | undefined;
    const look = (): void => {
      const index = taken ? -1 : this.#untaken.findIndex(match);
      if (index < 0) return;
      [taken] = this.#untaken.splice(index, 1);
      found.abort();
    };
    look();
    if (taken || signal?.aborted) return taken;
    this.#waiting.add(look);
    const ended = signal ? AbortSignal.any([signal, found.signal]) : found.signal;
    // In slices, so that time in which we were too busy to listen is not held against the store.
    for (let left = timeoutMs; left > 0 && !ended.aborted; left -= SLICE_MS)
      await sleep(Math.min(left, SLICE_MS), ended);
    this.#waiting.delete(look);
    return taken;
  }
}

/** The open inboxes of one process or isolate. An inbox's id is all that it takes to post to it. */
export class WebhookInboxes {
  readonly #open = new Map<string, Inbox>();

  /** `prefix` begins the id, so that a webhook can be routed here. */
  open(profileUrl: string, options: InboxOptions, prefix = ''): WebhookInbox {
    const id = prefix + crypto.randomUUID().replaceAll('-', '');
    const inbox = new Inbox(webhookUrl(new URL(profileUrl).origin, id), options);
    this.#open.set(id, inbox);
    return {
      profileUrl: inboxProfileUrl(profileUrl, id),
      next: (...terms) => inbox.next(...terms),
      close: () => void this.#open.delete(id),
    };
  }

  urlOf(id: string): string | undefined {
    return this.#open.get(id)?.url;
  }

  /** Gives the HTTP status to answer with. Standard Webhooks has 410 tell a sender to stop. */
  receive(id: string, posted: Posted | undefined): number {
    const inbox = this.#open.get(id);
    if (!inbox) return 410;
    return posted ? inbox.receive(posted) : 413;
  }
}
