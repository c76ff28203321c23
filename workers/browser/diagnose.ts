import type { PageTool } from '../contract/browser.ts';
import type { Failure } from '../contract/common.ts';
import type { Note } from '../contract/discover.ts';
import { pageAdvice, webmcpFailure } from '../core/failures/webmcp.ts';
import { clip } from '../core/text.ts';

export interface RegisteredTool extends Pick<PageTool, 'name' | 'description' | 'input_schema' | 'source'> {
  /** A form that an agent may fill in but not submit. */
  needsPerson: boolean;
  readOnly: boolean;
}

/** One look inside a page. */
export interface PageSnapshot {
  documentId: number;
  title: string;
  secure: boolean;
  /** The page had the API from our browser or our polyfill. */
  offered: boolean;
  native: boolean;
  /** The page has read `document.modelContext`. */
  touched: boolean;
  /** The page has read `navigator.modelContext`. */
  legacy: boolean;
  loaded: boolean;
  timersPending: boolean;
  rejections: string[];
  listingError: string | undefined;
  tooLarge: boolean;
  tools: RegisteredTool[];
}

/** What was seen of a page, from inside and from the network. */
export interface Evidence {
  snapshot?: PageSnapshot | undefined;
  /** The browser's code for a navigation that failed, such as `net::ERR_CONNECTION_REFUSED`. */
  networkError?: string | undefined;
  status?: number | undefined;
  challenged: boolean;
  scriptError?: string | undefined;
  blockedHosts: string[];
  timeoutMs: number;
}

export function pageFailure({ snapshot, networkError, status, challenged, timeoutMs }: Evidence): Failure | undefined {
  if (networkError?.includes('BLOCKED_BY_CLIENT')) return webmcpFailure('not_public');
  if (snapshot?.tooLarge) return webmcpFailure('reply_too_large');
  // A site's error page may register the site's tools, and is still not the page that was asked for.
  if (snapshot?.tools.length && (status ?? 0) < 400) return undefined;
  if (challenged) return webmcpFailure('page_load_failed', { case: 'challenge', status });
  if (status !== undefined && status >= 400) {
    return withCause(webmcpFailure('page_load_failed', { case: 'http_error', status }), `It answered HTTP ${status}.`);
  }
  if (networkError?.includes('SOCKS'))
    return withCause(webmcpFailure('page_load_failed'), 'No connection could be made to a public address of its host.');
  if (networkError) return withCause(webmcpFailure('page_load_failed'), `The browser said ${networkError}.`);
  if (snapshot && !snapshot.secure) return webmcpFailure('insecure_context');
  if (snapshot && !snapshot.offered) return webmcpFailure('browser_unavailable', { case: 'no_api' });
  if (!snapshot?.loaded) return webmcpFailure('page_timeout', { detail: `Each was given ${timeoutMs / 1000} s.` });
  if (snapshot.listingError)
    return webmcpFailure('no_tools', { case: 'forbidden', detail: clip(snapshot.listingError) });
  if (snapshot.rejections[0]) return webmcpFailure('no_tools', { case: 'rejected', detail: snapshot.rejections[0] });
  return webmcpFailure(snapshot.touched || snapshot.legacy ? 'no_tools' : 'no_model_context');
}

/** People search for this message word for word, so the cause goes with the fix. */
export function withCause(failure: Failure, cause: string): Failure {
  return { ...failure, fix: `${cause} ${failure.fix}` };
}

export function adviceOn({ snapshot, scriptError, blockedHosts }: Evidence): Note[] {
  if (!snapshot) return [];
  const hasTools = snapshot.tools.length > 0;
  const reliesOnOlderApi = hasTools ? snapshot.tools.some(({ source }) => source === 'navigator') : !snapshot.touched;
  const notes = [
    snapshot.legacy && reliesOnOlderApi && pageAdvice('navigator_model_context'),
    hasTools && !snapshot.loaded && pageAdvice('page_still_loading'),
    !hasTools && scriptError !== undefined && pageAdvice('page_script_error', { detail: scriptError }),
    blockedHosts.length > 0 && pageAdvice('page_requests_blocked', { detail: `It was ${blockedHosts.join(', ')}.` }),
    ...snapshot.rejections.map((detail) => hasTools && pageAdvice('tool_rejected', { detail })),
  ];
  return notes.filter((note) => note !== false);
}

export function usesModelContext(snapshot: PageSnapshot): boolean {
  return snapshot.touched || snapshot.tools.some(({ source }) => source !== 'navigator');
}
