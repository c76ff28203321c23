import { isoTime, MINUTE_MS } from '../core/time.ts';
import { type Database, openDatabase } from '../db/database.ts';
import { monitorsWithDueAlerts } from '../db/monitor-alerts.ts';
import { pruneHistory } from '../db/monitor-history.ts';
import { claimDue, releaseClaimsBefore } from '../db/monitors.ts';
import type { Bindings, MonitorJob } from '../runtime/bindings.ts';
import { settingsOf } from '../runtime/settings.ts';
import { syncTryStores } from './try-stores.ts';

/** A claimed check that has left no result by now is taken as lost, and claimed again. */
const LEASE_MS = 10 * MINUTE_MS;
const MESSAGES_PER_SEND = 100;
// These keep a tick inside the 1,000 queries that D1 allows it. What is left over is due at the next.
const MAX_CLAIMS = 500;
const MAX_PRUNES = 50;

async function enqueue(env: Bindings, jobs: MonitorJob[]): Promise<void> {
  for (let start = 0; start < jobs.length; start += MESSAGES_PER_SEND) {
    await env.MONITOR_JOBS.sendBatch(jobs.slice(start, start + MESSAGES_PER_SEND).map((body) => ({ body })));
  }
}

async function fanOut(env: Bindings, db: Database, tick: number): Promise<void> {
  const claim = {
    dueBy: isoTime(tick),
    claimedAt: isoTime(Date.now()),
    leaseEnd: isoTime(tick + LEASE_MS),
    limit: MESSAGES_PER_SEND,
  };
  for (let round = 0; round < MAX_CLAIMS; round++) {
    const claimed = await claimDue(db, claim);
    await enqueue(
      env,
      claimed.map(({ id, checkCount }) => ({ kind: 'check', id, seq: checkCount + 1, tick })),
    );
    if (claimed.length < claim.limit) return;
  }
}

/** The monitors' part of each minute. It only claims and queues, so ticks may overlap or be missed. */
export async function tickMonitors(env: Bindings, scheduledTime: number): Promise<void> {
  const db = openDatabase(env.DB);
  // The local queue is in memory, so whatever was claimed before this start will never arrive.
  const startedAt = settingsOf(env).CARTWRIGHT_STARTED_AT;
  if (startedAt) await releaseClaimsBefore(db, startedAt);
  await syncTryStores(env, db);
  const tick = Math.max(scheduledTime, Date.now());
  await fanOut(env, db, tick);
  const waiting = await monitorsWithDueAlerts(db, isoTime(tick));
  await enqueue(
    env,
    waiting.map((id) => ({ kind: 'deliver', id, tick })),
  );
  for (let round = 0; round < MAX_PRUNES; round++) if (!(await pruneHistory(db, tick))) break;
}
