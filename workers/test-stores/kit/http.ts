const MAX_REQUEST_BYTES = 128 * 1024;

/** The body as JSON, or undefined when it is empty, too large or not JSON. */
export async function readJson(message: Request | Response, maxBytes: number = MAX_REQUEST_BYTES): Promise<unknown> {
  const decoder = new TextDecoder();
  let text = '';
  let bytes = 0;
  for await (const chunk of message.body ?? []) {
    bytes += chunk.byteLength;
    if (bytes > maxBytes) return undefined;
    text += decoder.decode(chunk, { stream: true });
  }
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export const UNREADABLE_BODY = `The body must be JSON of at most ${MAX_REQUEST_BYTES / 1024} KiB.`;

export function allowAnyOrigin(response: Response): Response {
  response.headers.set('access-control-allow-origin', '*');
  return response;
}

export function preflight(request: Request): Response {
  const headers = {
    'access-control-allow-methods': 'GET, POST, PUT',
    'access-control-allow-headers': request.headers.get('access-control-request-headers') ?? '*',
    'access-control-max-age': '600',
  };
  return new Response(null, { status: 204, headers });
}

export function htmlResponse(
  status: number,
  title: string,
  text: string,
  headers: Record<string, string> = {},
): Response {
  const page = `<!doctype html><html lang="en"><title>${title}</title><h1>${title}</h1><p>${text}</p></html>`;
  return new Response(page, { status, headers: { 'content-type': 'text/html; charset=utf-8', ...headers } });
}

export function pageNotFound(): Response {
  return htmlResponse(404, 'Page not found', 'There is nothing at this address.');
}

export function svgResponse(svg: string): Response {
  return new Response(svg, { headers: { 'content-type': 'image/svg+xml', 'cache-control': 'public, max-age=86400' } });
}
