import { signal } from '@preact/signals';
import type { Monitor, MonitorInput, MonitorList, NewMonitor } from '../../workers/contract/monitors.ts';
import { api } from '../lib/api.ts';
import { href, navigate } from '../lib/navigation.ts';

export const DEFAULT_SETTINGS = { depth: 'tools', interval_minutes: 15, webhook_url: null, scenario: null } as const;

/** The API shows a signing secret once, so it is held here until its page has been left or reloaded. */
export const freshSecret = signal<{ id: string; secret: string } | null>(null);

export async function allMonitors(abort?: AbortSignal): Promise<Monitor[]> {
  const all: Monitor[] = [];
  for (let cursor: string | null = ''; cursor !== null; ) {
    const page: MonitorList = await api.get(href('/monitors', { limit: 200, cursor }), abort);
    all.push(...page.monitors);
    cursor = page.next;
  }
  return all;
}

/** Makes a monitor, opens its page, and has it checked without waiting for the tick. */
export async function startMonitoring(input: MonitorInput): Promise<void> {
  const { id, webhook_secret } = await api.post<NewMonitor>('/monitors', input);
  freshSecret.value = { id, secret: webhook_secret };
  // Should this fail, the next tick makes the first check.
  api.post(`/monitors/${id}/run`).catch(() => {});
  navigate(`/monitors/${id}`);
}
