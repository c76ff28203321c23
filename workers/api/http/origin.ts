import { RequestError } from '../../core/request-error.ts';
import { isHosted } from '../../runtime/settings.ts';
import type { ApiContext } from './context.ts';

const LOOPBACK_NAMES = new Set(['localhost', '127.0.0.1', '[::1]']);

export function isLoopback(url: URL): boolean {
  return LOOPBACK_NAMES.has(url.hostname);
}

/** Whether a browser says that another site made this request. A program that is no browser says nothing. */
function isFromAnotherSite(c: ApiContext): boolean {
  const origin = c.req.header('origin');
  if (origin !== undefined) return origin !== new URL(c.req.url).origin;
  const site = c.req.header('sec-fetch-site');
  return site === 'cross-site' || site === 'same-site';
}

export function refuseOtherSites(c: ApiContext): void {
  if (!isFromAnotherSite(c)) return;
  const detail = isHosted(c.env)
    ? "The sign-in cookie works only from Cartwright's own pages. From another site, send an API token."
    : 'In local mode Cartwright takes no requests from the pages of other sites.';
  throw new RequestError(403, 'cross_site_request', detail);
}
