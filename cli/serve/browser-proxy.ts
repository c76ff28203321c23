import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type LookupFunction, type Socket } from 'node:net';
import { pipeline } from 'node:stream/promises';
import { isPrivateHost } from '../../workers/core/http/guard.ts';
import { checkedLookup } from '../node/connections.ts';
import { resolveHost } from '../node/resolve.ts';

const NO_AUTHENTICATION = Buffer.of(5, 0);
/** Chrome gives every host as text, even an IP address. */
const CONNECT_BY_NAME = Buffer.of(5, 1, 0, 3);
const CONNECTED = Buffer.of(5, 0, 0, 1, 0, 0, 0, 0, 0, 0);

/**
 * A SOCKS5 proxy (RFC 1928) that connects to public addresses only. A guarded page has no other way out, so this covers
 * what request interception cannot see, and a name that changes its answer after the guard has resolved it.
 */
export async function listenAsBrowserProxy(
  lookup: LookupFunction = checkedLookup(resolveHost, false),
): Promise<{ url: string; close(): void }> {
  const server = createServer({ noDelay: true }, (browser) => {
    browser.on('error', () => browser.destroy());
    tunnel(browser, lookup).catch(() => browser.destroy());
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return { url: `socks5://127.0.0.1:${(server.address() as AddressInfo).port}`, close: () => void server.close() };
}

async function tunnel(browser: Socket, lookup: LookupFunction): Promise<void> {
  await read(browser, (await read(browser, 2)).readUInt8(1));
  browser.write(NO_AUTHENTICATION);
  if (!CONNECT_BY_NAME.equals(await read(browser, 4))) throw new Error('Not a request to connect by name.');
  const host = (await read(browser, (await read(browser, 1)).readUInt8())).toString();
  const port = (await read(browser, 2)).readUInt16BE();
  // An IP address is connected to without a lookup.
  if (isPrivateHost(host)) throw new Error('The host is private.');
  const store = connect({ host, port, lookup, autoSelectFamily: true, noDelay: true });
  browser.once('close', () => store.destroy());
  await once(store, 'connect');
  browser.write(CONNECTED);
  await pipeline(browser, store, browser);
}

async function read(socket: Socket, length: number): Promise<Buffer> {
  for (;;) {
    const bytes: Buffer | null = socket.read(length);
    if (bytes?.length === length) return bytes;
    if (bytes || length === 0) throw new Error('The message is cut short.');
    await once(socket, 'readable');
  }
}
