import type { ServerResponse } from 'node:http';
import { expect, test } from 'vitest';
import type { Exchange } from '../../../workers/contract/common.ts';
import { parseAddress } from '../../../workers/core/http/address.ts';
import { guardedFetch } from '../../../workers/core/http/guarded-fetch.ts';
import { testEnvironment } from '../../support/environment.ts';
import { serve } from '../../support/http-clients.ts';

test('streams a reply as it comes, and records it masked at its end', async () => {
  let open: ServerResponse | undefined;
  const server = await serve((_, response) => {
    open = response;
    response.write('first ');
  });
  const exchanges: Exchange[] = [];
  const model = guardedFetch(testEnvironment(), parseAddress(server.origin, 'base_url'), {
    onExchange: (exchange) => exchanges.push(exchange),
  });
  const response = await model.fetch(server.origin, {
    method: 'POST',
    body: '{}',
    headers: { 'X-Goog-Api-Key': 'planted' },
  });
  for await (const _ of response.body ?? []) if (!open?.writableEnded) open?.end('planted');
  expect(exchanges).toMatchObject([{ transport: 'model', response: { body: 'first [masked]', truncated: false } }]);
  expect(JSON.stringify(exchanges) + model.mask('planted')).not.toContain('planted');
});

test('throws the named failure for a private address when hosted, and for a stalled stream', async () => {
  const server = await serve((_, response) => void response.write('a'));
  const address = parseAddress(server.origin, 'base_url');
  const hosted = guardedFetch(testEnvironment({ mode: 'hosted' }), address);
  await expect(hosted.fetch(server.origin)).rejects.toMatchObject({ failure: { code: 'not_public' } });
  expect(server.requests).toEqual([]);
  const stalled = guardedFetch(testEnvironment(), address, { timeoutMs: 200 }).fetch(server.origin);
  await expect(stalled.then((response) => response.text())).rejects.toMatchObject({ failure: { code: 'timeout' } });
});

test("Cloudflare's stand-in for a network failure is one, and a provider's 529 is its own", async () => {
  const server = await serve(
    ({ body }) => new Response('', { status: Number(body), headers: { server: 'cloudflare' } }),
  );
  const model = guardedFetch(testEnvironment(), parseAddress(server.origin, 'base_url'));
  const ask = (body: string) => model.fetch(server.origin, { method: 'POST', body });
  await expect(ask('526')).rejects.toMatchObject({ failure: { code: 'tls_failed' } });
  const overloaded = await ask('529');
  expect([overloaded.status, await overloaded.text()]).toEqual([529, '']);
});
