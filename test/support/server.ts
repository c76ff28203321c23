import { once } from 'node:events';
import http, { type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import https from 'node:https';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';

export interface SeenRequest {
  method: string;
  /** The path with its query. */
  url: string;
  path: string;
  headers: IncomingHttpHeaders;
  body: string;
  /** The body parsed, or undefined. */
  // biome-ignore lint/suspicious/noExplicitAny: tests reach into whatever was sent
  json: any;
  /** This server's own origin, for profiles that name it. */
  origin: string;
}

/** Return a `Response`, any other value to send it as JSON, or nothing after taking over `response` yourself. */
export type Handler = (request: SeenRequest, response: ServerResponse) => unknown;

export interface TestServer {
  origin: string;
  /** `127.0.0.1:PORT` */
  host: string;
  port: number;
  requests: SeenRequest[];
  close(): Promise<void>;
}

/** A server on a free loopback port that records every request. */
export async function startServer(handler: Handler, tls?: https.ServerOptions): Promise<TestServer> {
  const requests: SeenRequest[] = [];
  const server = tls ? https.createServer(tls) : http.createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  const host = `127.0.0.1:${port}`;
  const origin = `${tls ? 'https' : 'http'}://${host}`;

  server.on('request', async (incoming, response) => {
    const body = (await buffer(incoming).catch(() => '')).toString();
    const { method = 'GET', url = '/', headers } = incoming;
    const request = { method, url, path: url.split('?')[0] ?? '/', headers, body, json: parse(body), origin };
    requests.push(request);
    const answer = await handler(request, response);
    if (answer === undefined || answer === response) return;
    const reply = answer instanceof Response ? answer : Response.json(answer);
    response.writeHead(reply.status, [...reply.headers].flat());
    for await (const chunk of reply.body ?? []) {
      if (response.destroyed) break;
      if (!response.write(chunk)) await new Promise((resume) => response.once('drain', resume));
    }
    response.end();
  });

  async function close() {
    const closed = once(server.close(), 'close');
    server.closeAllConnections();
    await closed;
  }
  return { origin, host, port, requests, close };
}

function parse(body: string) {
  try {
    return JSON.parse(body);
  } catch {
    return undefined;
  }
}
