import type {
  Alert,
  Monitor,
  MonitorInput,
  MonitorPatch,
  MonitorResult,
  NewMonitor,
  StatusPage,
} from '../contract/monitors.ts';
import { parseAddress } from '../core/http/address.ts';
import { limits } from '../core/limits.ts';
import { invalidField, notFound, RequestError } from '../core/request-error.ts';
import { isoTime, MINUTE_MS } from '../core/time.ts';
import { restartMonitor } from '../db/monitor-history.ts';
import {
  countMonitors,
  deleteMonitor,
  findMonitor,
  insertMonitor,
  type MonitorRow,
  type MonitorWithUptime,
  updateMonitor,
} from '../db/monitors.ts';
import { checkWebhookUrl, monitoredDomain } from '../monitors/addresses.ts';
import { checkerFor } from '../monitors/queue.ts';
import { newWebhookSecret, openSealed, sealFor } from '../monitors/secrets.ts';
import type { Bindings } from '../runtime/bindings.ts';
import type { ServiceContext } from '../runtime/caller.ts';
import { newId, randomSecret } from '../runtime/ids.ts';
import { spendQuota } from '../runtime/quota.ts';
import { isHosted, settingsOf } from '../runtime/settings.ts';
import { readScenario } from './tests.ts';

const MAX_MONITORS_HOSTED = 100;

async function checkScenario(text: string | null | undefined): Promise<string | null> {
  if (!text) return null;
  const steps = (await readScenario(text)).flatMap(({ value }) => value.steps);
  if (steps.some((step) => 'pay' in step))
    throw invalidField('scenario', 'A monitor never places an order. Take out the `pay` step.');
  return text;
}

function checkInterval({
  depth,
  scenario,
  intervalMinutes,
}: Pick<MonitorRow, 'depth' | 'scenario' | 'intervalMinutes'>): void {
  if ((depth !== 'audit' && !scenario) || intervalMinutes >= limits.minAuditIntervalMinutes) return;
  throw invalidField(
    'interval_minutes',
    `${scenario ? 'A scenario' : 'An audit'} runs hourly at most: give ${limits.minAuditIntervalMinutes} or more.`,
  );
}

function sealWebhookUrl(env: Bindings, id: string, typed: string | null | undefined): string | null {
  return typed ? sealFor(env, id, 'webhookUrl', checkWebhookUrl(env, typed)) : null;
}

export async function ownMonitor({ db, caller }: ServiceContext, id: string): Promise<MonitorWithUptime> {
  const monitor = await findMonitor(db, caller.workspaceId, id);
  if (!monitor) throw notFound('monitor');
  return monitor;
}

export function statusOf(row: MonitorWithUptime): Omit<StatusPage, 'days'> {
  const { domain, depth, state, paused, uptime, recent } = row;
  const last = recent.at(-1);
  const latest = { grade: last?.grade ?? null, last_checked_at: last?.checked_at ?? null };
  return { domain, interval_minutes: row.intervalMinutes, depth, state, paused, uptime, recent, ...latest };
}

export function describeMonitor(env: Bindings, row: MonitorWithUptime): Monitor {
  const origin = settingsOf(env).CARTWRIGHT_ORIGIN;
  const token = row.publicToken;
  return {
    id: row.id,
    ...statusOf(row),
    failure: row.failure,
    webhook_url: openSealed(env, row, 'webhookUrl'),
    scenario: row.scenario,
    public: token !== null,
    badge_url: token && `${origin}/api/v1/status-pages/${token}/badge.svg`,
    status_url: token && `${origin}/status/${token}`,
    next_check_at: row.paused ? null : (row.claimedAt ?? row.dueAt),
    created_at: row.createdAt,
  };
}

export async function createMonitor({ env, db, caller }: ServiceContext, input: MonitorInput): Promise<NewMonitor> {
  const { workspaceId } = caller;
  const id = newId('mon');
  const now = isoTime(Date.now());
  const schedule = {
    depth: input.depth ?? 'health',
    scenario: await checkScenario(input.scenario),
    intervalMinutes: input.interval_minutes,
  };
  checkInterval(schedule);
  if (isHosted(env) && (await countMonitors(db, workspaceId)) >= MAX_MONITORS_HOSTED) {
    throw new RequestError(
      409,
      'too_many_monitors',
      `A workspace may have ${MAX_MONITORS_HOSTED} monitors. Delete one first.`,
    );
  }
  const secret = newWebhookSecret();
  const row = await insertMonitor(db, {
    id,
    workspaceId,
    domain: monitoredDomain(input.domain, 'domain'),
    ...schedule,
    paused: input.paused ?? false,
    webhookUrl: sealWebhookUrl(env, id, input.webhook_url),
    webhookSecret: sealFor(env, id, 'webhookSecret', secret),
    publicToken: input.public === false ? null : randomSecret(),
    dueAt: now,
    createdAt: now,
  });
  return { ...describeMonitor(env, { ...row, uptime: null }), webhook_secret: secret };
}

/** A monitor is due at once when it is resumed or would look at something else, and else one new interval on. */
function dueAfterChange(row: MonitorRow, next: MonitorRow): string | undefined {
  if (
    next.domain !== row.domain ||
    next.depth !== row.depth ||
    next.scenario !== row.scenario ||
    (row.paused && !next.paused)
  )
    return isoTime(Date.now());
  const last = row.recent.at(-1)?.checked_at;
  if (!last || next.intervalMinutes === row.intervalMinutes) return undefined;
  return isoTime(Date.parse(last) + next.intervalMinutes * MINUTE_MS);
}

export async function changeMonitor(context: ServiceContext, id: string, patch: MonitorPatch): Promise<Monitor> {
  const { env, db } = context;
  const row = await ownMonitor(context, id);
  const changes = {
    domain: patch.domain === undefined ? row.domain : monitoredDomain(patch.domain, 'domain'),
    depth: patch.depth ?? row.depth,
    scenario: patch.scenario === undefined ? row.scenario : await checkScenario(patch.scenario),
    intervalMinutes: patch.interval_minutes ?? row.intervalMinutes,
    paused: patch.paused ?? row.paused,
    webhookUrl: patch.webhook_url === undefined ? row.webhookUrl : sealWebhookUrl(env, row.id, patch.webhook_url),
    // Switching it on again gives a new address, so that switching it off is a way to revoke one.
    publicToken: patch.public === false ? null : (row.publicToken ?? (patch.public ? randomSecret() : null)),
  };
  checkInterval(changes);
  const dueAt = dueAfterChange(row, { ...row, ...changes });
  const all = { ...changes, ...(dueAt && { dueAt, claimedAt: null }) };
  const isSameStore = parseAddress(changes.domain, 'domain').host === parseAddress(row.domain, 'domain').host;
  await (isSameStore ? updateMonitor : restartMonitor)(db, row.id, all);
  return describeMonitor(env, await ownMonitor(context, id));
}

export async function removeMonitor({ db, caller }: ServiceContext, id: string): Promise<void> {
  if (!(await deleteMonitor(db, caller.workspaceId, id))) throw notFound('monitor');
}

export async function checkNow(context: ServiceContext, id: string): Promise<MonitorResult> {
  const { depth, scenario } = await ownMonitor(context, id);
  if (depth === 'audit' || scenario) await spendQuota(context.env, context.caller, 'runs', 1);
  const result = await checkerFor(context.env, id).check(id);
  if (!result) throw notFound('monitor');
  return result;
}

export async function testWebhook(context: ServiceContext, id: string): Promise<Alert> {
  const monitor = await ownMonitor(context, id);
  if (!monitor.webhookUrl) throw new RequestError(409, 'no_webhook', 'This monitor has no webhook_url to send to.');
  return (await import('../monitors/deliver.ts')).sendTestAlert(context.env, monitor);
}

export async function replaceWebhookSecret(context: ServiceContext, id: string): Promise<string> {
  await ownMonitor(context, id);
  const secret = newWebhookSecret();
  await updateMonitor(context.db, id, { webhookSecret: sealFor(context.env, id, 'webhookSecret', secret) });
  return secret;
}
