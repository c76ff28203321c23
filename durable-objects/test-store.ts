import { DurableObject } from 'cloudflare:workers';
import { fromJson, toJson } from '../workers/core/json-text.ts';
import { DAY_MS } from '../workers/core/time.ts';
import { receiveWebhook } from '../workers/core/webhooks/receive.ts';
import type { Bindings } from '../workers/runtime/bindings.ts';
import { publishedProfile } from '../workers/runtime/platform-key.ts';
import { isHosted, settingsOf } from '../workers/runtime/settings.ts';
import { NETWORK_FAULT_HEADER, pagesUrlFor, readPageAddress } from '../workers/runtime/test-stores.ts';
import { webhookRouter } from '../workers/runtime/webhooks.ts';
import type { ProfileReader } from '../workers/test-stores/context.ts';
import { findTestStore } from '../workers/test-stores/directory.ts';
import { loopbackProfileReader } from '../workers/test-stores/loopback-profiles.ts';
import { NetworkFault } from '../workers/test-stores/network-fault.ts';
import { MAX_ENTRIES, type Storage } from '../workers/test-stores/storage.ts';

/** Longer than a cart lasts, and than UCP wants an idempotency key kept. */
const IDLE_MS = 2 * DAY_MS;

/** One visitor's own copy of every test store, so that nobody can empty the shelves for another. */
export class TestStore extends DurableObject<Bindings> {
  readonly #readProfile: ProfileReader = profileReaderFor(this.env);
  readonly #storage: Storage = sqlStorage(this.ctx.storage);

  /** Takes a request to a store's own domain, or to one of its pages on the stores' origin. */
  override async fetch(incoming: Request): Promise<Response> {
    const url = new URL(incoming.url);
    const page = url.origin === settingsOf(this.env).CARTWRIGHT_STORES_ORIGIN ? readPageAddress(url) : undefined;
    const store = findTestStore(page?.domain ?? url.hostname);
    if (!store) return new Response(null, { status: 404 });
    const origin = `https://${store.domain}`;
    const request = page ? new Request(origin + page.path + url.search, incoming) : incoming;
    const { serveTestStore } = await import('../workers/test-stores/serve.ts');
    try {
      return await serveTestStore(store, request, {
        storage: this.#storage,
        origin,
        pagesUrl: pagesUrlFor(this.env, this.ctx.id, store.domain),
        pagesOnly: page !== undefined,
        now: Date.now,
        readProfile: this.#readProfile,
        sendWebhook: (webhook) => deliverInProcess(this.env, webhook),
      });
    } catch (error) {
      if (!(error instanceof NetworkFault)) throw error;
      return new Response(error.message, { status: 502, headers: { [NETWORK_FAULT_HEADER]: error.code } });
    }
  }

  clear(): Promise<void> {
    return this.ctx.storage.deleteAll();
  }

  override alarm(): Promise<void> {
    return this.clear();
  }
}

/** Our own profiles are read without a request. Others are fetched only from loopback, and only in local mode. */
function profileReaderFor(env: Bindings): ProfileReader {
  const origin = settingsOf(env).CARTWRIGHT_ORIGIN;
  const ours = `${origin}/profiles/`;
  const readLoopback = loopbackProfileReader();
  return async (url, options) => {
    if (!url.startsWith(ours)) return isHosted(env) ? undefined : readLoopback(url, options);
    const profile = await publishedProfile(env, url.slice(ours.length), origin);
    if (!profile) throw new Error('it answered HTTP 404');
    return profile;
  };
}

/** Webhooks go to our own inboxes only, and with no request, so that no profile can aim one elsewhere. */
async function deliverInProcess(env: Bindings, { url, headers, body }: Request): Promise<number> {
  const { origin, pathname } = new URL(url);
  return origin === settingsOf(env).CARTWRIGHT_ORIGIN
    ? receiveWebhook(webhookRouter(env), pathname, headers, body)
    : 410;
}

/** The table exists only once something is written, so a visitor who only looks leaves nothing behind. */
function sqlStorage(storage: DurableObjectStorage): Storage {
  const { sql } = storage;
  const exists = (): boolean => sql.exec("select 1 from sqlite_master where name = 'entries'").toArray().length > 0;
  return {
    get<T>(key: string): T | undefined {
      const [row] = exists() ? sql.exec<{ value: string }>('select value from entries where key = ?', key) : [];
      return row && fromJson(row.value);
    },
    put(key: string, value: unknown): void {
      sql.exec(
        'create table if not exists entries (seq integer primary key, key text not null unique, value text not null)',
      );
      sql.exec('insert or replace into entries (key, value) values (?, ?)', key, toJson(value));
      sql.exec('delete from entries where seq <= (select max(seq) from entries) - ?', MAX_ENTRIES);
      void storage.setAlarm(Date.now() + IDLE_MS);
    },
    delete(key: string): void {
      if (exists()) sql.exec('delete from entries where key = ?', key);
    },
  };
}
