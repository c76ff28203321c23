import type { Monitor, MonitorInput, MonitorPatch, NewMonitor, StatusPage } from '../contract/monitors.ts';
import { limits } from '../core/limits.ts';
import { parseAddress } from '../core/net/address.ts';
import { guardUrl } from '../core/net/guard.ts';
import { invalidField, Refusal } from '../core/refusal.ts';
import { isoTime, MINUTE_MS } from '../core/time.ts';
import type { Database } from '../db/database.ts';
import { countMonitors, insertMonitor, type MonitorRow, type MonitorStanding, updateMonitor } from '../db/monitors.ts';
import type { Bindings } from '../runtime/bindings.ts';
import { newId, randomSecret } from '../runtime/ids.ts';
import { isHosted, settingsOf } from '../runtime/settings.ts';
import { newWebhookSecret, openSealed, sealFor } from './secrets.ts';

const MAX_MONITORS_HOSTED = 100;

/** The host, or the origin where the host alone would be reached by another scheme. */
export function monitoredDomain(typed: string, field: string): string {
  const address = parseAddress(typed, field);
  if (address.authorization) {
    throw invalidField(field, "A monitor keeps no password in its address. Save the store's credentials in Settings.");
  }
  return parseAddress(address.host, field).origin === address.origin ? address.host : address.origin;
}

/** Refuses at once what the address guard would refuse at every delivery. */
function checkWebhookUrl(env: Bindings, typed: string): string {
  const address = parseAddress(typed, 'webhook_url');
  if (address.schemeGuessed) throw invalidField('webhook_url', 'Give the whole address, starting with https://.');
  const refused = guardUrl(new URL(address.url), { mode: settingsOf(env).CARTWRIGHT_MODE, local: true });
  if (refused) throw invalidField('webhook_url', `It must be a public https:// address. ${refused.message}`);
  return typed.trim();
}

function checkPace({ depth, intervalMinutes }: Pick<MonitorRow, 'depth' | 'intervalMinutes'>): void {
  if (depth !== 'audit' || intervalMinutes >= limits.minAuditIntervalMinutes) return;
  throw invalidField(
    'interval_minutes',
    `An audit runs hourly at most: give ${limits.minAuditIntervalMinutes} or more.`,
  );
}

async function sealWebhookUrl(env: Bindings, id: string, typed: string | null | undefined): Promise<string | null> {
  return typed ? sealFor(env, id, 'webhookUrl', checkWebhookUrl(env, typed)) : null;
}

export function standingOf(row: MonitorStanding): Omit<StatusPage, 'days'> {
  const { domain, depth, state, paused, uptime, recent } = row;
  const last = recent.at(-1);
  const latest = { grade: last?.grade ?? null, last_checked_at: last?.checked_at ?? null };
  return { domain, interval_minutes: row.intervalMinutes, depth, state, paused, uptime, recent, ...latest };
}

export async function describeMonitor(env: Bindings, row: MonitorStanding): Promise<Monitor> {
  const origin = settingsOf(env).CARTWRIGHT_ORIGIN;
  const token = row.publicToken;
  return {
    id: row.id,
    ...standingOf(row),
    failure: row.failure,
    webhook_url: await openSealed(env, row, 'webhookUrl'),
    public: token !== null,
    badge_url: token && `${origin}/api/v1/status-pages/${token}/badge.svg`,
    status_url: token && `${origin}/status/${token}`,
    next_check_at: row.paused ? null : (row.claimedAt ?? row.dueAt),
    created_at: row.createdAt,
  };
}

export async function createMonitor(
  env: Bindings,
  db: Database,
  workspaceId: string,
  input: MonitorInput,
): Promise<NewMonitor> {
  const id = newId('mon');
  const now = isoTime(Date.now());
  const pace = { depth: input.depth ?? 'health', intervalMinutes: input.interval_minutes };
  checkPace(pace);
  if (isHosted(env) && (await countMonitors(db, workspaceId)) >= MAX_MONITORS_HOSTED) {
    throw new Refusal(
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
    ...pace,
    paused: input.paused ?? false,
    webhookUrl: await sealWebhookUrl(env, id, input.webhook_url),
    webhookSecret: await sealFor(env, id, 'webhookSecret', secret),
    publicToken: input.public === false ? null : randomSecret(),
    dueAt: now,
    createdAt: now,
  });
  return { ...(await describeMonitor(env, { ...row, uptime: null })), webhook_secret: secret };
}

/** A monitor is due at once when it is resumed or would look at something else, and else one new interval on. */
function dueAfterChange(row: MonitorRow, next: MonitorRow): string | undefined {
  if (next.domain !== row.domain || next.depth !== row.depth || (row.paused && !next.paused))
    return isoTime(Date.now());
  const last = row.recent.at(-1)?.checked_at;
  if (!last || next.intervalMinutes === row.intervalMinutes) return undefined;
  return isoTime(Date.parse(last) + next.intervalMinutes * MINUTE_MS);
}

export async function changeMonitor(
  env: Bindings,
  db: Database,
  row: MonitorStanding,
  patch: MonitorPatch,
): Promise<Monitor> {
  const changes = {
    domain: patch.domain === undefined ? row.domain : monitoredDomain(patch.domain, 'domain'),
    depth: patch.depth ?? row.depth,
    intervalMinutes: patch.interval_minutes ?? row.intervalMinutes,
    paused: patch.paused ?? row.paused,
    webhookUrl: patch.webhook_url === undefined ? row.webhookUrl : await sealWebhookUrl(env, row.id, patch.webhook_url),
    // Switching it on again gives a new address, so that switching it off is a way to revoke one.
    publicToken: patch.public === false ? null : (row.publicToken ?? (patch.public ? randomSecret() : null)),
  };
  checkPace(changes);
  const dueAt = dueAfterChange(row, { ...row, ...changes });
  const all = { ...changes, ...(dueAt && { dueAt, claimedAt: null }) };
  await updateMonitor(db, row.id, all);
  return describeMonitor(env, { ...row, ...all });
}

export async function replaceWebhookSecret(env: Bindings, db: Database, id: string): Promise<string> {
  const secret = newWebhookSecret();
  await updateMonitor(db, id, { webhookSecret: await sealFor(env, id, 'webhookSecret', secret) });
  return secret;
}
