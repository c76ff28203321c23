import { DurableObject } from 'cloudflare:workers';
import type { PoolMethods } from '../workers/browser/client.ts';
import type { PagePool } from '../workers/browser/pool.ts';
import type { WarmBrowsers } from '../workers/browser/warm-browsers.ts';
import { type Settled, settle } from '../workers/core/request-error.ts';
import { fromCloneable } from '../workers/core/rpc.ts';
import type { Bindings } from '../workers/runtime/bindings.ts';

/** Well inside the time after which the platform drops a quiet object, or closes a quiet browser. */
const SWEEP_MS = 20_000;

/**
 * The capacity limiter. Slots and pages live in memory, so a restart frees every slot at once. Only the ids of the
 * browsers are stored, so that the alarm can close those that a restart left running.
 */
export class BrowserPool extends DurableObject<Bindings> implements PoolMethods {
  #parts: Promise<{ pool: PagePool; browsers: WarmBrowsers }> | undefined;

  status(...input: Parameters<PagePool['status']>): ReturnType<PoolMethods['status']> {
    return this.#use((pool) => pool.status(...input));
  }

  read(...input: Parameters<PagePool['read']>): ReturnType<PoolMethods['read']> {
    return this.#use((pool) => pool.read(...input));
  }

  call(...input: Parameters<PagePool['call']>): ReturnType<PoolMethods['call']> {
    return this.#use((pool) => pool.call(...fromCloneable(input)));
  }

  probe(...input: Parameters<PagePool['probe']>): ReturnType<PoolMethods['probe']> {
    return this.#use((pool) => pool.probe(...fromCloneable(input)));
  }

  peek(session: string): ReturnType<PoolMethods['peek']> {
    return this.#use((pool) => pool.peek(session));
  }

  close(session: string): ReturnType<PoolMethods['close']> {
    return this.#use((pool) => pool.close(session));
  }

  override async alarm(): Promise<void> {
    const { kv } = this.ctx.storage;
    const launched = (): string[] => [...kv.list()].map(([id]) => id);
    for (const id of await (await this.#load()).browsers.sweep(launched())) kv.delete(id);
    if (launched().length > 0) await this.ctx.storage.setAlarm(Date.now() + SWEEP_MS);
  }

  async #use<T>(work: (pool: PagePool) => T | Promise<T>): Promise<Settled<T>> {
    const { pool } = await this.#load();
    return settle(() => work(pool));
  }

  #load(): Promise<{ pool: PagePool; browsers: WarmBrowsers }> {
    const { storage } = this.ctx;
    this.#parts ??= import('../workers/browser/assemble.ts').then(({ assemblePool }) =>
      assemblePool(this.env, async (id) => {
        storage.kv.put(id, true);
        if ((await storage.getAlarm()) === null) await storage.setAlarm(Date.now() + SWEEP_MS);
      }),
    );
    return this.#parts;
  }
}
