import type { MonitorRow } from '../db/monitors.ts';
import type { Bindings } from '../runtime/bindings.ts';
import { seal, unseal } from '../runtime/seal.ts';

type SealedColumn = 'webhookUrl' | 'webhookSecret';

export function newWebhookSecret(): string {
  return `whsec_${btoa(String.fromCharCode(...crypto.getRandomValues(new Uint8Array(24))))}`;
}

export function sealFor(env: Bindings, monitorId: string, column: SealedColumn, text: string): string {
  return seal(env, `monitor ${monitorId} ${column}`, text);
}

/** Null when there is none, or when it was sealed under another `CARTWRIGHT_SECRET`. */
export function openSealed(env: Bindings, monitor: MonitorRow, column: SealedColumn): string | null {
  const sealed = monitor[column];
  return (sealed && unseal(env, `monitor ${monitor.id} ${column}`, sealed)) ?? null;
}
