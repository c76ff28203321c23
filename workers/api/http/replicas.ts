import type { MiddlewareHandler } from 'hono';
import { getCookie, setCookie } from 'hono/cookie';
import { openDatabase } from '../../db/database.ts';
import { isHosted } from '../../runtime/settings.ts';
import type { ApiEnv } from './context.ts';

const BOOKMARK_COOKIE = 'cartwright_bookmark';
const BOOKMARK_FORM = /^[0-9a-f]{8}-[0-9a-f-]{8,80}$/;

/** Marks a GET that is being tried again on the primary. */
const retried = new WeakSet<Request>();

/** Gives each request a D1 session. A browser carries its last write's bookmark, so it always reads what it wrote. */
export const databaseSession: MiddlewareHandler<ApiEnv> = async (c, next) => {
  const reads = c.req.method === 'GET' && !retried.has(c.req.raw);
  const bookmark = reads ? BOOKMARK_FORM.exec(getCookie(c, BOOKMARK_COOKIE) ?? '')?.[0] : 'first-primary';
  const session = c.env.DB.withSession(bookmark);
  c.set('db', openDatabase(session));
  await next();
  const written = !reads && isHosted(c.env) && c.req.header('cookie') && session.getBookmark();
  if (written) setCookie(c, BOOKMARK_COOKIE, written, { httpOnly: true, sameSite: 'Lax', path: '/api', maxAge: 60 });
};

/** A replica may not yet have what was made a moment ago, so "not found" is believed only from the primary. */
export async function confirmingAbsence(
  request: Request,
  handle: () => Response | Promise<Response>,
): Promise<Response> {
  const response = await handle();
  if (response.status !== 404 || request.method !== 'GET') return response;
  retried.add(request);
  return handle();
}
