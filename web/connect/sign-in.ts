import type { ConnectReply } from '../../workers/contract/connections.ts';
import { parseJson } from '../../workers/core/http/parse-json.ts';
import { asObject, asString } from '../../workers/core/json.ts';
import { toJson } from '../../workers/core/json-text.ts';
import { me } from '../lib/me.ts';
import { safeUrl } from '../lib/safe-url.ts';
import { recall, remember } from '../lib/storage.ts';

/** What must outlast the trip to the store's consent page. The secrets stay on the server. */
export interface OpenSignIn {
  id: string;
  workspaceId: string;
  domain: string;
  returnTo: string;
}

/** In the tab, since another window may start one too; in the browser, since an emailed link ends it in a new tab. */
function keep(text: string | null): void {
  remember('sign-in', text, 'tab');
  remember('sign-in', text);
}

export function leaveForConsent(
  { connection, authorization_url }: ConnectReply,
  domain: string,
  returnTo: string,
): void {
  const url = safeUrl(authorization_url);
  if (!connection || !url) return;
  const signIn: OpenSignIn = { id: connection.id, workspaceId: me().workspace.id, domain, returnTo };
  keep(toJson(signIn));
  location.assign(url);
}

export function openSignIn(): OpenSignIn | undefined {
  const parsed = parseJson(recall('sign-in', 'tab') ?? recall('sign-in') ?? '');
  const saved = asObject(parsed.ok && parsed.value);
  const [id, workspaceId, domain, returnTo] = [saved.id, saved.workspaceId, saved.domain, saved.returnTo].map(asString);
  return id && workspaceId && domain && returnTo ? { id, workspaceId, domain, returnTo } : undefined;
}

export function closeSignIn(): void {
  keep(null);
}
