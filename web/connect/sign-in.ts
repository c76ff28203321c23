import type { ConnectReply } from '../../workers/contract/connections.ts';
import { asObject, asString } from '../../workers/core/json.ts';
import { parseJson } from '../../workers/core/net/parse-json.ts';
import { safeUrl } from '../lib/safe-url.ts';
import { recall, remember } from '../lib/storage.ts';

/** What must outlast the trip to the store's consent page. The secrets stay on the server. */
export interface OpenSignIn {
  id: string;
  domain: string;
  returnTo: string;
}

export function leaveForConsent(
  { connection, authorization_url }: ConnectReply,
  domain: string,
  returnTo: string,
): void {
  const url = safeUrl(authorization_url);
  if (!connection || !url) return;
  remember('sign-in', JSON.stringify({ id: connection.id, domain, returnTo } satisfies OpenSignIn));
  location.assign(url);
}

export function openSignIn(): OpenSignIn | undefined {
  const parsed = parseJson(recall('sign-in') ?? '');
  const saved = asObject(parsed.ok && parsed.value);
  const [id, domain, returnTo] = [asString(saved.id), asString(saved.domain), asString(saved.returnTo)];
  return id && domain && returnTo ? { id, domain, returnTo } : undefined;
}

export function closeSignIn(): void {
  remember('sign-in', null);
}
