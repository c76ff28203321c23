import { Webhook } from 'standardwebhooks';
import type { Alert, AlertType, DeliveryAttempt } from '../contract/monitors.ts';
import { parseAddress } from '../core/http/address.ts';
import { openHttpClient } from '../core/http/client.ts';
import { RequestError } from '../core/request-error.ts';
import { isoTime } from '../core/time.ts';
import { openDatabase } from '../db/database.ts';
import { type AlertRow, describeAlert, insertAlert, saveAttempt, waitingAlerts } from '../db/monitor-alerts.ts';
import { loadMonitor, type MonitorRow } from '../db/monitors.ts';
import type { Bindings } from '../runtime/bindings.ts';
import { workspaceCaller } from '../runtime/caller.ts';
import { newId } from '../runtime/ids.ts';
import { createRequestContext } from '../runtime/request-context.ts';
import { settingsOf } from '../runtime/settings.ts';
import { alertPayload, type Transition, webhookBody } from './alerts.ts';
import { openSealed } from './secrets.ts';

/** The wait after each failed attempt: ten attempts over about nine hours. */
const BACKOFF_SECONDS = [2, 5, 15, 60, 300, 900, 3600, 7200, 21_600];
/** Longer waits are left to the ticks. */
const QUEUED_RETRY_SECONDS = 60;
const TIMEOUT_MS = 15_000;
const FOUND = 302;
const GONE = 410;
const REDIRECTED = 'It redirected with HTTP 302, as to a sign-in page. Give the address that takes the alert itself.';

type Outcome = Omit<DeliveryAttempt, 'at'> & { permanent?: boolean };

export function draftAlert(env: Bindings, monitor: MonitorRow, type: AlertType, transition: Transition): AlertRow {
  const url = `${settingsOf(env).CARTWRIGHT_ORIGIN}/monitors/${monitor.id}`;
  const createdAt = transition.result.checked_at;
  return {
    id: newId('msg'),
    monitorId: monitor.id,
    payload: alertPayload(type, { id: monitor.id, domain: monitor.domain, url }, transition),
    delivery: monitor.webhookUrl ? 'pending' : 'no_webhook',
    attempts: [],
    nextAttemptAt: monitor.webhookUrl ? createdAt : null,
    createdAt,
  };
}

async function post(env: Bindings, monitor: MonitorRow, alert: AlertRow): Promise<Outcome> {
  const url = openSealed(env, monitor, 'webhookUrl');
  const secret = openSealed(env, monitor, 'webhookSecret');
  if (!url || !secret)
    return { status: null, error: 'The webhook was removed, or can no longer be decrypted.', permanent: true };
  const address = parseAddress(url, 'webhook_url');
  const body = webhookBody(address.hostname, alert.payload);
  const now = new Date();
  const headers = {
    'content-type': 'application/json',
    'webhook-id': alert.id,
    'webhook-timestamp': String(Math.floor(now.getTime() / 1000)),
    'webhook-signature': new Webhook(secret).sign(alert.id, now, body),
  };
  const httpClient = await openHttpClient(
    createRequestContext(env, workspaceCaller(monitor.workspaceId)).env,
    address,
    {
      timeoutMs: TIMEOUT_MS,
    },
  );
  const answer = await httpClient.send({ transport: 'webhook', method: 'POST', url: address.url, headers, body });
  if (!answer.ok)
    return { status: null, error: answer.failure.message, permanent: answer.failure.code === 'not_public' };
  const { status, redirects } = answer;
  // The 200 of a sign-in page says nothing about the alert. Should it be the receiver after all, a retry would repeat it.
  if (redirects.some((redirect) => redirect.status === FOUND))
    return { status: FOUND, error: REDIRECTED, permanent: true };
  return {
    status,
    error: status >= 200 && status < 300 ? null : `It answered HTTP ${status}.`,
    permanent: status === GONE,
  };
}

/** Makes one attempt, and returns the alert as that leaves it. */
async function attempt(
  env: Bindings,
  monitor: MonitorRow,
  alert: AlertRow,
  backoff: readonly number[],
): Promise<AlertRow> {
  const at = isoTime(Date.now());
  const { permanent, ...outcome } = await post(env, monitor, alert).catch((error): Outcome => {
    if (error instanceof RequestError) return { status: null, error: error.message };
    throw error;
  });
  const attempts = [...alert.attempts, { at, ...outcome }];
  const wait = outcome.error && !permanent ? backoff[alert.attempts.length] : undefined;
  if (wait !== undefined) return { ...alert, attempts, nextAttemptAt: isoTime(Date.now() + wait * 1000) };
  return { ...alert, attempts, delivery: outcome.error ? 'failed' : 'delivered', nextAttemptAt: null };
}

/** Sends a monitor's waiting alerts in order, so that a receiver never hears "down" after the "recovered" that ended it. */
export async function deliverAlerts(env: Bindings, monitorId: string, tick: number): Promise<void> {
  const db = openDatabase(env.DB);
  const [monitor, waiting] = await Promise.all([loadMonitor(db, monitorId), waitingAlerts(db, monitorId)]);
  const dueBy = isoTime(Math.max(tick, Date.now()));
  if (!monitor || !waiting.some(({ nextAttemptAt }) => nextAttemptAt && nextAttemptAt <= dueBy)) return;
  for (const alert of waiting) {
    const tried = await attempt(env, monitor, alert, BACKOFF_SECONDS);
    await saveAttempt(db, tried);
    if (!tried.nextAttemptAt) continue;
    const due = Date.parse(tried.nextAttemptAt);
    const delaySeconds = Math.max(0, Math.ceil((due - Date.now()) / 1000));
    if (delaySeconds <= QUEUED_RETRY_SECONDS)
      await env.MONITOR_JOBS.send({ kind: 'deliver', id: monitorId, tick: due }, { delaySeconds });
    return;
  }
}

/** Sent once, at once, ahead of anything waiting. */
export async function sendTestAlert(env: Bindings, monitor: MonitorRow): Promise<Alert> {
  const grade = monitor.recent.at(-1)?.grade ?? null;
  const result = { ok: true, grade, changes: [], checked_at: isoTime(Date.now()) };
  const draft = draftAlert(env, monitor, 'test', { was: monitor.state, previousGrade: null, result });
  const tried = await attempt(env, monitor, draft, []);
  await insertAlert(openDatabase(env.DB), tried);
  return describeAlert(tried);
}
