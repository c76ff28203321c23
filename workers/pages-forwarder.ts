import { hideAddress } from './api/http/forwarding.ts';

/** Runs on Pages, for the paths in `_routes.json`. The response goes back untouched, so that a WebSocket survives. */
export default {
  fetch: (request, env): Promise<Response> => env.WORKER.fetch(hideAddress(request)),
} satisfies ExportedHandler<{ WORKER: Fetcher }>;
