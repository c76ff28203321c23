import { expect, test } from 'vitest';
import { HOSTED } from '../support/people.ts';
import { listenPrivately } from '../support/private-listener.ts';
import { sharedApp } from '../support/shared.ts';

const app = await sharedApp(HOSTED);

test.each<[string, string, (address: string) => object]>([
  ['a domain', '/inspect/discover', (domain) => ({ domain })],
  ['a domain with no scheme', '/inspect/tools', (address) => ({ domain: address.slice('https://'.length) })],
  ['an MCP endpoint', '/inspect/tools', (endpoint) => ({ endpoint })],
  [
    'a REST endpoint',
    '/inspect/call',
    (endpoint) => ({ endpoint, transport: 'rest', tool: 'get_cart', arguments: { id: '1' } }),
  ],
  ['a store to sign in to', '/connections', (domain) => ({ kind: 'oauth', domain })],
  [
    "a challenge's metadata",
    '/connections',
    (url) => ({
      kind: 'oauth',
      domain: 'members-only.flower-shop.local',
      challenge: `Bearer resource_metadata="${url}"`,
    }),
  ],
])('no spelling of a private address gets a request as %s', async (_, path, inputFor) => {
  const { seen, spellings } = await listenPrivately();
  for (const address of spellings) {
    expect((await app.api('POST', path, inputFor(address))).body, address).toMatchObject({
      failure: { code: 'not_public' },
    });
  }
  expect(seen.connections).toBe(0);
});
