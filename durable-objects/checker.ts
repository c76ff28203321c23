import { DurableObject } from 'cloudflare:workers';
import type { MonitorResult } from '../workers/contract/monitors.ts';
import { notFound, type Settled, settle } from '../workers/core/refusal.ts';
import type { Checked } from '../workers/monitors/check.ts';
import type { MonitorJob } from '../workers/monitors/jobs.ts';
import type { Bindings } from '../workers/runtime/bindings.ts';
import { logError } from '../workers/runtime/log.ts';

/** How long the queue waits for a job before leaving it to finish here. */
const PATIENCE_MS = 500;

/**
 * Runs monitors' jobs. A queue batch lasts as long as its slowest message, and work cannot outlive a batch, so slow
 * stores would hold up the rest. Here it can. This stores nothing: a job lost in a restart comes round again from D1.
 */
export class Checker extends DurableObject<Bindings> {
  /** The end of each line of work. A monitor has one for its checks and one for its alerts. */
  readonly #lines = new Map<string, Promise<unknown>>();

  async start(job: MonitorJob): Promise<void> {
    await this.#waitBriefly(job.id, job.kind === 'check' ? this.#check(job.id, job) : this.#deliver(job.id, job.tick));
  }

  checkNow(id: string): Promise<Settled<MonitorResult>> {
    return settle(async () => {
      const checked = await this.#check(id);
      if (!checked) throw notFound('monitor');
      return checked.result;
    });
  }

  async #check(id: string, scheduled?: { seq: number; tick: number }): Promise<Checked | undefined> {
    const { checkMonitor } = await import('../workers/monitors/check.ts');
    const checked = await this.#inLine(`check ${id}`, () => checkMonitor(this.env, id, scheduled));
    // A failure is logged, and the alert is still in D1 for the next tick.
    if (checked?.alertsWaiting) await this.#waitBriefly(id, this.#deliver(id, Date.now())).catch(() => {});
    return checked;
  }

  async #deliver(id: string, tick: number): Promise<void> {
    const { deliverAlerts } = await import('../workers/monitors/deliver.ts');
    await this.#inLine(`deliver ${id}`, () => deliverAlerts(this.env, id, tick));
  }

  #waitBriefly(id: string, work: Promise<unknown>): Promise<unknown> {
    this.ctx.waitUntil(work.catch((error) => logError('monitor_work_failed', error, { monitor_id: id })));
    return Promise.race([work, scheduler.wait(PATIENCE_MS)]);
  }

  #inLine<T>(line: string, work: () => Promise<T>): Promise<T> {
    const turn = (this.#lines.get(line) ?? Promise.resolve()).then(work, work).finally(() => {
      if (this.#lines.get(line) === turn) this.#lines.delete(line);
    });
    this.#lines.set(line, turn);
    return turn;
  }
}
