import { isoTime } from '../core/time.ts';
import { openDatabase } from '../db/database.ts';
import { releaseClaim } from '../db/monitors.ts';
import type { Bindings } from '../runtime/bindings.ts';
import { log, logError } from '../runtime/log.ts';
import { checkerFor, type MonitorJob } from './jobs.ts';

const DEAD_LETTER_SUFFIX = '-dead';

/** A job that kept failing is our fault or the platform's, never the store's, so it leaves no result and is due again. */
async function bury(env: Bindings, job: MonitorJob): Promise<void> {
  log('monitor_job_dead', { monitor_id: job.id, kind: job.kind });
  if (job.kind === 'check') await releaseClaim(openDatabase(env.DB), job.id, job.seq - 1, isoTime(Date.now()));
}

/** Each message is acknowledged or retried by itself. */
export async function consumeJobs(env: Bindings, batch: MessageBatch<MonitorJob>): Promise<void> {
  const dead = batch.queue.endsWith(DEAD_LETTER_SUFFIX);
  const consume = async (message: Message<MonitorJob>): Promise<void> => {
    const job = message.body;
    try {
      await (dead ? bury(env, job) : checkerFor(env, job.id).start(job));
      message.ack();
    } catch (error) {
      logError('monitor_job_failed', error, { monitor_id: job.id, attempt: message.attempts });
      message.retry({ delaySeconds: 2 ** message.attempts });
    }
  };
  await Promise.all(batch.messages.map(consume));
}
