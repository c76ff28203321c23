import type { MonitorResult } from '../contract/monitors.ts';
import { isoTime } from '../core/time.ts';
import { openDatabase } from '../db/database.ts';
import { releaseClaim } from '../db/monitors.ts';
import type { Bindings, MonitorJob } from '../runtime/bindings.ts';
import { log, logError } from '../runtime/log.ts';
import { type Remote, remote } from '../runtime/objects.ts';

const DEAD_LETTER_SUFFIX = '-dead';
const CHECKERS = 16;

export interface CheckerMethods {
  start(job: MonitorJob): Promise<void>;
  /** Undefined when the monitor has been deleted. */
  check(id: string): Promise<MonitorResult | undefined>;
}

/** Everything for one monitor goes to the same object, which does it in order. */
export function checkerFor(env: Bindings, monitorId: string): Remote<CheckerMethods> {
  const sum = [...monitorId].reduce((total, character) => total + character.charCodeAt(0), 0);
  return remote(env.CHECKERS.getByName(`checker-${sum % CHECKERS}`));
}

/** A job that kept failing is our fault or the platform's, never the store's, so it leaves no result and is due again. */
async function deadLetter(env: Bindings, job: MonitorJob): Promise<void> {
  log('monitor_job_dead', { monitor_id: job.id, kind: job.kind });
  if (job.kind === 'check') await releaseClaim(openDatabase(env.DB), job.id, job.seq - 1, isoTime(Date.now()));
}

/** Each message is acknowledged or retried by itself. */
export async function consumeJobs(env: Bindings, batch: MessageBatch<MonitorJob>): Promise<void> {
  const dead = batch.queue.endsWith(DEAD_LETTER_SUFFIX);
  const consume = async (message: Message<MonitorJob>): Promise<void> => {
    const job = message.body;
    try {
      await (dead ? deadLetter(env, job) : checkerFor(env, job.id).start(job));
      message.ack();
    } catch (error) {
      logError('monitor_job_failed', error, { monitor_id: job.id, attempt: message.attempts });
      message.retry({ delaySeconds: 2 ** message.attempts });
    }
  };
  await Promise.all(batch.messages.map(consume));
}
