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
  /** Where a person gives a permission: in the command's options, or in the server's URL. */
  givenBy: 'flags' | 'url';
}

export function grantFor(stores: readonly string[], settings: Settings, givenBy: Grant['givenBy']): Grant {
  return { origins: stores.map((store) => parseAddress(store, 'store').origin), settings, givenBy };
}

/** The model chooses the address, and a store's text may choose it for the model. So other stores get nothing. */
export function holdsAt({ origins }: Grant, store: string): boolean {
  const { origin, hostname } = parseAddress(store, 'store');
  const isLoopback = isLocalhost(hostname) || /^(127(\.\d+){3}|\[::1\])$/.test(hostname);
  return origins.length > 0 ? origins.includes(origin) : isLoopback;
}

export function settingsAt(grant: Grant, store: string): Settings {
  return holdsAt(grant, store) ? grant.settings : { timeout_ms: grant.settings.timeout_ms };
}

export const NO_ARGUMENT_ALLOWS = 'No argument can give permission. Only the person who starts this server can';

const SPELLINGS = {
  sandbox: { flags: '--sandbox', url: 'sandbox=true' },
  allow_purchase: { flags: '--allow-purchase', url: 'allow_purchase=true' },
  allow_tools: { flags: '--allow-tool NAME', url: 'allow_tools=NAME' },
};

/** Names the least that would do, since the model passes this on to a person. */
export function whoCanAllow(grant: Grant, store: string, needed: keyof typeof SPELLINGS): string {
  const { flags, url } = SPELLINGS[needed];
  const [storeFlag, storeInUrl] = holdsAt(grant, store) ? ['', ''] : [' --store ADDRESS', '&store=ADDRESS'];
  const how = grant.givenBy === 'flags' ? `with ${flags}${storeFlag}` : `in its URL: /mcp?${url}${storeInUrl}`;
  return `${NO_ARGUMENT_ALLOWS}, ${how}.`;
}
