// Cloudflare stores a request's address beside each line that the Worker logs, and some addresses are secrets. So from
// Pages, which keeps no logs, the path and query travel in a header, with a name that `wrangler tail` redacts.
const HEADER = 'cartwright-secret-path';
const STAND_IN = '/forwarded';

export function hideAddress(request: Request): Request {
  const { origin, pathname, search } = new URL(request.url);
  const hidden = new Request(origin + STAND_IN, request);
  hidden.headers.set(HEADER, pathname + search);
  return hidden;
}

export function restoreAddress(request: Request): Request {
  const path = request.headers.get(HEADER);
  return path?.startsWith('/') ? new Request(new URL(request.url).origin + path, request) : request;
}
