import { onTestFinished } from 'vitest';
import { parseAddress } from '../../workers/core/net/address.ts';
import { type DoorOptions, openDoor } from '../../workers/core/net/door.ts';
import type { OutboundRequest } from '../../workers/core/net/outbound.ts';
import { testEnvironment } from './environment.ts';
import { startServer } from './server.ts';

/** A server that closes with the test. */
export async function serve(...args: Parameters<typeof startServer>) {
  const server = await startServer(...args);
  onTestFinished(server.close);
  return server;
}

/** Opens a door on `typed` and sends one request there. */
export async function knock(
  typed: string,
  request: Partial<OutboundRequest> = {},
  { env = testEnvironment(), ...options }: DoorOptions & { env?: ReturnType<typeof testEnvironment> } = {},
) {
  const address = parseAddress(typed, 'domain');
  const door = await openDoor(env, address, options);
  const method = request.body === undefined ? 'GET' : 'POST';
  return { door, delivery: await door.send({ transport: 'rest', method, url: address.url, ...request }) };
}

export function redirect(location: string, status = 302) {
  return new Response(null, { status, headers: { location } });
}
