import { useLocation } from 'preact-iso/router';
import { request } from '../lib/api.ts';
import { refreshMe } from '../lib/me.ts';
import { navigate } from '../lib/navigation.ts';
import { forgetTab } from '../lib/storage.ts';

export const MIN_PASSWORD = 8;

/** One of better-auth's routes. */
export function auth<Reply>(path: string, body: object = {}): Promise<Reply> {
  return request('POST', `/api/auth/${path}`, body);
}

/** Where to go once signed in. A link can only name a page of this app. */
export function useNext(): string {
  const { next = '/' } = useLocation().query;
  const url = URL.canParse(next, location.origin) ? new URL(next, location.origin) : undefined;
  return url?.origin === location.origin && !url.pathname.startsWith('//') ? url.pathname + url.search : '/';
}

/** After the person or the workspace has changed. */
export async function arriveAt(url: string, workspaceId?: string): Promise<void> {
  await refreshMe(workspaceId);
  navigate(url);
}

/** After signing out. Typed headers, and all else that this tab holds, must not pass to the next person. */
export function startAfresh(): void {
  forgetTab();
  location.assign('/');
}
