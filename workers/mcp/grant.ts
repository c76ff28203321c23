import type { AuditInput } from '../contract/audits.ts';
import { parseAddress } from '../core/http/address.ts';
import { isLocalhost } from '../core/http/guard.ts';

/** Permissions, headers and payments. */
export type Settings = Omit<AuditInput, 'domain'>;

/** What the person who started the server allows. No argument of a tool can add to it. */
export interface Grant {
  /** The origins at which the settings hold. With none, they hold on loopback. */
  origins: readonly string[];
  settings: Settings;
  /** How a person gives a permission, as the end of a sentence. */
  how: string;
}

export function grantFor(stores: readonly string[], settings: Settings, how: string): Grant {
  return { origins: stores.map((store) => parseAddress(store, 'store').origin), settings, how };
}

/** The model chooses the address, and a store's text may choose it for the model. So other stores get nothing. */
export function settingsAt({ origins, settings }: Grant, store: string): Settings {
  const { origin, hostname } = parseAddress(store, 'store');
  const isLoopback = isLocalhost(hostname) || /^(127(\.\d+){3}|\[::1\])$/.test(hostname);
  return (origins.length > 0 ? origins.includes(origin) : isLoopback) ? settings : { timeout_ms: settings.timeout_ms };
}

export function whoCanAllow({ how }: Grant): string {
  return `No argument can give permission. Only the person who starts this server can, ${how}.`;
}
