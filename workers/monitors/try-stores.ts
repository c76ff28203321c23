import type { TryStores } from '../contract/status.ts';
import { isoTime } from '../core/time.ts';
import type { Database } from '../db/database.ts';
import { deleteMonitor, ensureMonitor, listMonitors, type MonitorRow } from '../db/monitors.ts';
import type { Bindings } from '../runtime/bindings.ts';
import { sha256 } from '../runtime/ids.ts';
import { logError } from '../runtime/log.ts';
import { settingsOf } from '../runtime/settings.ts';
import { monitoredDomain } from './addresses.ts';

/** A workspace of its own, so that no one's credentials can make a store pass that visitors cannot use. */
const WORKSPACE = 'try-stores';
const MAX_STORES = 50;

function wantedDomains(env: Bindings, onBadEntry?: (error: unknown) => void): string[] {
  const domains = settingsOf(env).CARTWRIGHT_TRY_STORES.flatMap((entry) => {
    try {
      return monitoredDomain(entry, 'CARTWRIGHT_TRY_STORES');
    } catch (error) {
      onBadEntry?.(error);
      return [];
    }
  });
  return [...new Set(domains)].slice(0, MAX_STORES);
}

async function currentMonitors(db: Database): Promise<MonitorRow[]> {
  return (await listMonitors(db, WORKSPACE, { limit: 2 * MAX_STORES })).items;
}

/** Keeps one monitor for each of the operator's try-it stores, and no other. */
export async function syncTryStores(env: Bindings, db: Database): Promise<void> {
  const wanted = wantedDomains(env, (error) => logError('try_store_skipped', error));
  const current = await currentMonitors(db);
  for (const { id, domain } of current) if (!wanted.includes(domain)) await deleteMonitor(db, WORKSPACE, id);
  const now = isoTime(Date.now());
  for (const domain of wanted.filter((name) => !current.some((monitor) => monitor.domain === name))) {
    const id = `mon_try${(await sha256(domain)).slice(0, 24)}`;
    const schedule = { intervalMinutes: 5, depth: 'tools', dueAt: now, createdAt: now } as const;
    await ensureMonitor(db, { id, workspaceId: WORKSPACE, domain, webhookSecret: '', ...schedule });
  }
}

/** Those whose last check passed, in the operator's order. */
export async function offeredStores(env: Bindings, db: Database): Promise<TryStores['stores']> {
  const wanted = wantedDomains(env);
  const up = wanted.length > 0 ? (await currentMonitors(db)).filter(({ state }) => state === 'up') : [];
  return wanted.filter((domain) => up.some((monitor) => monitor.domain === domain)).map((domain) => ({ domain }));
}
