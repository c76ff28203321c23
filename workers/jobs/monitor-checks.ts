import type { MonitorResult } from '../contract/monitors.ts';
import type { CheckerMethods } from '../monitors/queue.ts';
import type { Bindings } from '../runtime/bindings.ts';
import { logError } from '../runtime/log.ts';
import { JobRunner } from './runner.ts';

/** How long the queue waits for a job before leaving it to finish here. */
const QUEUE_WAIT_MS = 500;

/** Runs each monitor's checks in order, and its alerts. A job lost in a restart comes round again from D1. */
export function monitorChecks(ctx: DurableObjectState, env: Bindings): CheckerMethods {
  const runner = new JobRunner(env);

  async function check(id: string, scheduled?: { seq: number; tick: number }): Promise<MonitorResult | undefined> {
    const { checkMonitor } = await import('../monitors/check.ts');
    const checked = await runner.inTurn(`check ${id}`, () => checkMonitor(env, id, scheduled));
    // A failure is logged, and the alert is still in D1 for the next tick.
    if (checked?.alertsWaiting) await waitBriefly(id, deliver(id, Date.now())).catch(() => {});
    return checked?.result;
  }

  async function deliver(id: string, tick: number): Promise<void> {
    const { deliverAlerts } = await import('../monitors/deliver.ts');
    await runner.inTurn(`deliver ${id}`, () => deliverAlerts(env, id, tick));
  }

  async function waitBriefly(id: string, work: Promise<unknown>): Promise<void> {
    ctx.waitUntil(work.catch((error) => logError('monitor_work_failed', error, { monitor_id: id })));
    await Promise.race([work, scheduler.wait(QUEUE_WAIT_MS)]);
  }

  return {
    check,
    start: (job) => waitBriefly(job.id, job.kind === 'check' ? check(job.id, job) : deliver(job.id, job.tick)),
  };
}
