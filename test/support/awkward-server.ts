import { brotliCompressSync, gzipSync } from 'node:zlib';
import type { TestProject } from 'vitest/node';
import { type Handler, startServer } from './server.ts';

declare module 'vitest' {
  interface ProvidedContext {
    awkwardOrigin: string;
    /** Where nothing listens any more. */
    closedOrigin: string;
  }
}

const encoded = (encoding: string, body: Uint8Array) =>
  new Response(body, { headers: { 'content-encoding': encoding } });

const ROUTES: Record<string, Handler> = {
  '/echo': ({ method, headers, body }) => ({ method, headers, body }),
  '/moved': () => new Response(null, { status: 307, headers: { location: '/echo' } }),
  '/gzip': () => encoded('gzip', gzipSync('rosé')),
  '/br': () => encoded('br', brotliCompressSync('rosé')),
  '/bomb': () => encoded('gzip', gzipSync(Buffer.alloc(32 << 20))),
  '/garbled': () => encoded('gzip', Buffer.from('This is not gzip.')),
  '/empty': () => new Response(null, { status: 204 }),
  '/stateful-mcp': ({ json }) =>
    Response.json({ jsonrpc: '2.0', id: json?.id, result: { tools: [] } }, { headers: { 'mcp-session-id': 'kept' } }),
  '/drop': (_, response) => void response.destroy(),
  '/stall': (_, response) => void response.write('a'),
  '/events': (_, response) =>
    void response.writeHead(200, { 'content-type': 'text/event-stream' }).write('data: a\n\n'),
};

/** A loopback server for tests that run inside workerd, which cannot listen. */
export default async function setUp(project: TestProject) {
  const server = await startServer((request, response) => {
    const asked = new URL(request.url, request.origin).searchParams.get('url');
    if (asked) return server.requests.filter(({ url }) => url === asked).length;
    return ROUTES[request.path]?.(request, response);
  });
  const closed = await startServer(() => undefined);
  await closed.close();
  project.provide('awkwardOrigin', server.origin);
  project.provide('closedOrigin', closed.origin);
  return server.close;
}
