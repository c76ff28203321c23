import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { onTestFinished } from 'vitest';

/** Ways to write this machine's loopback address. */
const HOSTS = [
  ...[
    '127.0.0.1',
    '127.1',
    '2130706433',
    '0x7f000001',
    '0177.0.0.1',
    '127.0.0.1.',
    encodeURI('①②⑦.0.0.1'),
    '%31%32%37.0.0.1',
  ],
  ...[
    '[::ffff:127.0.0.1]',
    '[0:0:0:0:0:ffff:7f00:1]',
    'localhost',
    'LOCALHOST.',
    'shop.localhost',
    'shop.example.com:x@127.0.0.1',
  ],
];

/** A listener that counts even a bare connection, with every spelling of its address. It closes with the test. */
export async function listenPrivately(moreHosts: string[] = []) {
  const seen = { connections: 0 };
  const server = createServer((socket) => {
    seen.connections++;
    socket.destroy();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const { port } = server.address() as AddressInfo;
  return { seen, spellings: [...HOSTS, ...moreHosts].map((host) => `https://${host}:${port}`) };
}
