import { onTestFinished } from 'vitest';
import { parseAddress } from '../../workers/core/http/address.ts';
import { type HttpClientOptions, openHttpClient } from '../../workers/core/http/client.ts';
import type { OutboundRequest } from '../../workers/core/http/outbound.ts';
import { testEnvironment } from './environment.ts';
import { startServer } from './server.ts';

/** A server that closes with the test. */
export async function serve(...args: Parameters<typeof startServer>) {
  const server = await startServer(...args);
  onTestFinished(server.close);
  return server;
}

/** Opens an HTTP client on `typed` and sends one request there. */
export async function sendTo(
  typed: string,
  request: Partial<OutboundRequest> = {},
  { env = testEnvironment(), ...options }: HttpClientOptions & { env?: ReturnType<typeof testEnvironment> } = {},
) {
  const address = parseAddress(typed, 'domain');
  const httpClient = await openHttpClient(env, address, options);
  const method = request.body === undefined ? 'GET' : 'POST';
  return { httpClient, delivery: await httpClient.send({ transport: 'rest', method, url: address.url, ...request }) };
}

export function redirect(location: string, status = 302) {
  return new Response(null, { status, headers: { location } });
}
