import { setTimeout as sleep } from 'node:timers/promises';
import { limits } from '../../workers/core/limits.ts';

/** Time for an order to time out, and for its checkout to be read again. */
export const LONGEST_WAIT_MS = limits.timeoutMs + 15_000;
/** Time for an answer to be stored, and to reach whoever asked. */
const SETTLE_MS = 250;

/** The writes that are at a store, which a stop waits for. */
export class InFlight {
  readonly #expiries = new Map<unknown, NodeJS.Timeout>();
  stopping = false;

  get count(): number {
    return this.#expiries.size;
  }

  /** An entry expires, since a Durable Object that is reset never ends its own. */
  begin(id: unknown): void {
    this.#expiries.set(id, setTimeout(() => this.end(id), 2 * LONGEST_WAIT_MS).unref());
  }

  end(id: unknown): void {
    clearTimeout(this.#expiries.get(id));
    this.#expiries.delete(id);
  }

  async drain(): Promise<void> {
    this.stopping = true;
    const deadline = Date.now() + LONGEST_WAIT_MS;
    while (this.count > 0 && Date.now() < deadline) {
      await sleep(50);
      if (this.count === 0) await sleep(SETTLE_MS);
    }
  }
}
