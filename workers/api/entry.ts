import { RequestError } from '../core/request-error.ts';
import type { Bindings } from '../runtime/bindings.ts';
import { settingsOf } from '../runtime/settings.ts';
import { serveStorePage } from '../runtime/test-stores.ts';
import { app } from './app.ts';
import { restoreAddress } from './http/forwarding.ts';
import { repeatingReads } from './http/interruptions.ts';
import { isLoopback } from './http/origin.ts';
import { confirmingAbsence } from './http/replicas.ts';

const WORKER_PATHS = /^\/(api|profiles)\/|^\/mcp\/?$/;

/** Sends a request to the API or to the UI's files, once it is known to be meant for us. */
export async function routeRequest(received: Request, env: Bindings, ctx: ExecutionContext): Promise<Response> {
  const request = restoreAddress(received);
  const url = new URL(request.url);
  const settings = settingsOf(env);
  if (url.origin === settings.CARTWRIGHT_STORES_ORIGIN) return serveStorePage(request, env);
  if (settings.CARTWRIGHT_MODE === 'local' && !isLoopback(url)) {
    // Otherwise a site could point its own name at 127.0.0.1 and be treated as our origin.
    throw new RequestError(
      403,
      'unknown_host',
      `In local mode Cartwright answers only at ${settings.CARTWRIGHT_ORIGIN}.`,
    );
  }
  if (!WORKER_PATHS.test(url.pathname)) return env.ASSETS.fetch(request);
  const handle = (): Promise<Response> => repeatingReads(request, () => app.fetch(request, env, ctx));
  return settings.CARTWRIGHT_MODE === 'local' ? handle() : confirmingAbsence(request, handle);
}
