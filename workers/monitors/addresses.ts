import { parseAddress } from '../core/http/address.ts';
import { guardUrl } from '../core/http/guard.ts';
import { invalidField } from '../core/request-error.ts';
import type { Bindings } from '../runtime/bindings.ts';
import { settingsOf } from '../runtime/settings.ts';

/** The host, or the origin where the host alone would be reached by another scheme. */
export function monitoredDomain(typed: string, field: string): string {
  const address = parseAddress(typed, field);
  if (address.authorization) {
    throw invalidField(field, "A monitor keeps no password in its address. Save the store's credentials in Settings.");
  }
  return parseAddress(address.host, field).origin === address.origin ? address.host : address.origin;
}

/** Refuses at once what the address guard would refuse at every delivery. */
export function checkWebhookUrl(env: Bindings, typed: string): string {
  const address = parseAddress(typed, 'webhook_url');
  if (address.schemeGuessed) throw invalidField('webhook_url', 'Give the whole address, starting with https://.');
  const refused = guardUrl(new URL(address.url), { mode: settingsOf(env).CARTWRIGHT_MODE, local: true });
  if (refused) throw invalidField('webhook_url', `It must be a public https:// address. ${refused.message}`);
  return typed.trim();
}
