import type { ClientRequest, IncomingMessage, RequestOptions } from 'node:http';
import type { Socket } from 'node:net';
import type { Readable } from 'node:stream';
import type { TLSSocket } from 'node:tls';
import type { Send, SendInit, SendResult } from '../../workers/core/environment.ts';
import { type ConnectionSettings, Connections } from './connections.ts';

/** Sends on node:http, which starts far sooner than the global `fetch` and never repeats a request by itself. */
export function createNodeSend(settings: ConnectionSettings = {}, onSent?: (init: SendInit) => void): Send {
  const connections = new Connections(settings);
  return async (address, init) => {
    const url = new URL(address);
    const { request, agent } = await connections.clientFor(url, init.local);
    const outgoing = request(url, { agent, ...requestOptions(init) }).once('finish', () => onSent?.(init));
    const response = await dispatch(outgoing, init.body);
    const tls = (response.socket as Partial<TLSSocket>).getProtocol?.() ?? undefined;
    return {
      status: response.statusCode ?? 0,
      headers: headerPairs(response),
      body: await decompressed(response),
      tls,
    };
  };
}

function requestOptions({ method, headers, body, signal }: SendInit): RequestOptions {
  const length = body === undefined ? {} : { 'content-length': Buffer.byteLength(body) };
  return { method, signal, headers: { ...headers, 'accept-encoding': 'gzip, br', ...length } };
}

/** Marks a failure `neverSent` when it came before the connection was ready, and so before any byte was written. */
function dispatch(request: ClientRequest, body: string | undefined): Promise<IncomingMessage> {
  return new Promise((resolve, reject) => {
    let connected = false;
    request.once('socket', (socket: Socket) => {
      connected = request.reusedSocket;
      if (connected) return;
      socket.once('encrypted' in socket ? 'secureConnect' : 'connect', () => {
        connected = true;
      });
    });
    request.once('response', (response) => {
      // uvicorn and others close the connection after a crash, and do not say so.
      if ((response.statusCode ?? 0) >= 500) request.shouldKeepAlive = false;
      resolve(response);
    });
    request.on('error', (error) => reject(Object.assign(error, { neverSent: !connected })));
    // Node answers an unasked-for 101 by closing the request with neither of the events above.
    request.once('close', () => reject(Object.assign(new Error('The connection closed.'), { neverSent: false })));
    // As bytes, since Node would write the headers in the encoding of a string body.
    request.end(body === undefined ? undefined : Buffer.from(body));
  });
}

function headerPairs({ rawHeaders }: IncomingMessage): SendResult['headers'] {
  return rawHeaders.flatMap((name, index): [string, string][] =>
    index % 2 ? [] : [[name, rawHeaders[index + 1] ?? '']],
  );
}

async function decompressed(response: IncomingMessage): Promise<Readable> {
  const encoding = response.headers['content-encoding']?.trim().toLowerCase() ?? '';
  const empty = response.statusCode === 204 || response.headers['content-length'] === '0';
  if (empty || !/^(?:(?:x-)?gzip|deflate|br)$/.test(encoding)) return response;
  const [zlib, { pipeline }] = await Promise.all([import('node:zlib'), import('node:stream')]);
  // An error in either stream reaches the reader through the one returned.
  return pipeline(response, encoding === 'br' ? zlib.createBrotliDecompress() : zlib.createUnzip(), () => {});
}
