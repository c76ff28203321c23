import { env } from 'cloudflare:workers';
import { expect, inject, test } from 'vitest';
import { parseAddress } from '../../workers/core/http/address.ts';
import { type HttpClientOptions, openHttpClient } from '../../workers/core/http/client.ts';
import type { OutboundRequest } from '../../workers/core/http/outbound.ts';
import { OWNER } from '../../workers/runtime/caller.ts';
import { createRequestContext } from '../../workers/runtime/request-context.ts';

// With no launcher bound, requests leave by the runtime's own `fetch`, as they do when deployed.

const origin = inject('awkwardOrigin');

async function send(path: string, request: Partial<OutboundRequest> = {}, options: HttpClientOptions = {}) {
  const url = new URL(path, origin).href;
  const httpClient = await openHttpClient(createRequestContext(env, OWNER).env, parseAddress(url, 'domain'), options);
  return { httpClient, delivery: await httpClient.send({ transport: 'rest', method: 'GET', url, ...request }) };
}

test('a request goes out whole and uncached, and each redirect is a hop of our own', async () => {
  const options = { headers: { 'x-forwarded-for': '192.0.2.1' } };
  const { httpClient, delivery } = await send('/moved', { method: 'POST', body: '"é"' }, options);
  expect(httpClient.exchanges.map(({ response }) => response?.status)).toEqual([307, 200]);
  expect(JSON.parse(delivery.text)).toMatchObject({
    method: 'POST',
    body: '"é"',
    headers: { ...options.headers, 'user-agent': 'Cartwright (UCP inspector)', 'cache-control': 'no-cache' },
  });
});

test.each([
  ['/gzip', 'rosé'],
  ['/br', 'rosé'],
  ['/empty', ''],
])('%s is read as %j', async (path, text) => {
  expect((await send(path)).delivery).toMatchObject({ ok: true, text });
});

test('an event stream that stays open is left once it has said enough', async () => {
  expect((await send('/events', { onEventText: () => true })).delivery).toMatchObject({ text: 'data: a\n\n' });
});

test.each([
  ['/bomb', 'reply_too_large', 'after decompression', undefined],
  ['/garbled', 'connection_failed', 'decompressed', undefined],
  ['/stall', 'timeout', '300 ms', 300],
  ['/silence', 'timeout', '300 ms', 300],
])('%s is %s', async (path, code, words, timeoutMs) => {
  const failure = { code, message: expect.stringContaining(words) };
  expect((await send(path, {}, { timeoutMs })).delivery).toMatchObject({ failure, neverSent: false });
});

test('a port where nothing listens is a failed connection', async () => {
  expect((await send(inject('closedOrigin'))).delivery).toMatchObject({ failure: { code: 'connection_failed' } });
});

test('an order whose connection is dropped is sent once, and may have arrived', async () => {
  await send('/echo');
  const { delivery } = await send('/drop?order', { method: 'POST', body: '{}', placesOrder: true });
  expect(delivery).toMatchObject({ failure: { code: 'connection_failed' }, neverSent: false });
  expect((await send('/count?url=/drop?order')).delivery.text).toBe('1');
});
