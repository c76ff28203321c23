import { once } from 'node:events';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { json } from 'node:stream/consumers';
import { type Envelope, HEAD_HEADER, type Head, type SendError } from '../../workers/contract/launcher.ts';
import type { Send } from '../../workers/core/environment.ts';
import { toJson } from '../../workers/core/json-text.ts';
import { resolveHost } from '../node/resolve.ts';
import type { InFlight } from './in-flight.ts';

/** Does for the Worker what local workerd cannot: it resolves names, and sends with Node's TLS settings and errors. */
export function createBridge(
  send: Send,
  inFlight: InFlight,
): (request: IncomingMessage, response: ServerResponse) => Promise<void> {
  return async (request, response) => {
    const url = new URL(request.url ?? '/', 'http://launcher');
    try {
      if (url.pathname === '/resolve') response.end(toJson(await resolveHost(url.searchParams.get('name') ?? '')));
      else if (url.pathname === '/in-flight') {
        const id = url.searchParams.get('id');
        if (request.method === 'DELETE') inFlight.end(id);
        else if (!inFlight.stopping) inFlight.begin(id);
        response.writeHead(inFlight.stopping ? 503 : 204).end();
      } else {
        const envelope = (await json(request)) as Envelope;
        // An audit's order is not announced, and is waited for all the same.
        if (envelope.placesOrder) inFlight.begin(envelope);
        await relay(send, envelope, response).finally(() => inFlight.end(envelope));
      }
    } catch (error) {
      const { message, code, neverSent } = error as SendError;
      if (response.headersSent) response.destroy();
      else response.writeHead(502).end(toJson({ message, code, neverSent } satisfies SendError));
    }
  };
}

async function relay(send: Send, { url, ...init }: Envelope, response: ServerResponse): Promise<void> {
  const abandoned = new AbortController();
  response.once('close', () => response.writableFinished || abandoned.abort());
  const result = await send(url, { ...init, signal: abandoned.signal });
  const head: Head = { status: result.status, headers: [...result.headers] };
  response.writeHead(200, { [HEAD_HEADER]: encodeURIComponent(toJson(head)) });
  // Most bodies come with their headers and go on in one write. A slow one must not hold the headers back.
  const flush = setImmediate(() => response.flushHeaders());
  try {
    for await (const chunk of result.body ?? []) {
      clearImmediate(flush);
      if (!response.write(chunk)) await once(response, 'drain', { signal: abandoned.signal });
    }
  } finally {
    clearImmediate(flush);
  }
  response.end();
}
