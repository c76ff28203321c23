import { brotliCompressSync, gzipSync } from 'node:zlib';
import { expect, test, vi } from 'vitest';
import { diagnoseError } from '../../../workers/core/http/diagnose.ts';
import { testEnvironment } from '../../support/environment.ts';
import { sendTo, serve } from '../../support/http-clients.ts';

const encoded = (body: Uint8Array, encoding: string) =>
  new Response(body, { headers: { 'content-encoding': encoding } });

test('an unknown name and a closed port are provably unsent', async () => {
  expect((await sendTo('nowhere.example.com')).delivery).toMatchObject({
    failure: { code: 'dns_failed' },
    neverSent: true,
  });
  const server = await serve(() => ({}));
  await server.close();
  const { httpClient, delivery } = await sendTo(server.origin);
  expect(delivery).toMatchObject({ failure: { code: 'connection_failed' }, neverSent: true });
  expect(httpClient.exchanges).toMatchObject([{ response: null }]);
});

test('a request dropped on a reused connection is neither repeated nor called unsent', async () => {
  const ports = new Set();
  const server = await serve(({ method }, response) => {
    ports.add(response.socket?.remotePort);
    return method === 'GET' ? {} : void response.destroy();
  });
  const env = testEnvironment();
  await sendTo(server.host, {}, { env });
  const { delivery } = await sendTo(server.host, { body: '{}' }, { env });
  expect(delivery).toMatchObject({ failure: { code: 'connection_failed' }, neverSent: false });
  expect([server.requests.length, ports.size]).toEqual([2, 1]);
});

test('a reset in the middle of a reply keeps what had arrived', async () => {
  const server = await serve((_, response) => void response.write('{"half', () => response.socket?.end()));
  const { httpClient, delivery } = await sendTo(server.host);
  expect(delivery).toMatchObject({ failure: { code: 'connection_failed' }, neverSent: false });
  expect(httpClient.exchanges).toMatchObject([{ response: { status: 200, truncated: true } }]);
});

test('the time limit covers the body, and cancelling ends the wait', async () => {
  const server = await serve((_, response) => void response.write('{'));
  expect((await sendTo(server.host, {}, { timeoutMs: 200 })).delivery).toMatchObject({ failure: { code: 'timeout' } });
  const controller = new AbortController();
  const stalled = await serve(() => controller.abort());
  const { delivery } = await sendTo(stalled.host, {}, { signal: controller.signal });
  expect(delivery).toMatchObject({ failure: { code: 'cancelled' }, neverSent: false });
});

test('decompresses, and stops a compression bomb at the limit', async () => {
  const replies = {
    '/gzip': () => encoded(gzipSync('{}'), 'gzip'),
    '/br': () => encoded(brotliCompressSync('{}'), 'br'),
    '/false': () => encoded(Buffer.from('{"plain":true}'), 'gzip'),
    '/bomb': () => encoded(Buffer.concat(Array(1000).fill(gzipSync(Buffer.alloc(2 ** 20, ' ')))), 'gzip'),
  };
  const server = await serve(({ path }) => replies[path as '/br']());
  const deliveries = await Promise.all(
    Object.keys(replies).map(async (path) => (await sendTo(server.host + path)).delivery),
  );
  expect(deliveries).toMatchObject([
    { text: '{}' },
    { text: '{}' },
    { failure: { message: expect.stringContaining('decompressed') } },
    { failure: { code: 'reply_too_large' } },
  ]);
});

test('reads an event stream only as far as the caller needs', async () => {
  const server = await serve((_, response) => {
    response.writeHead(200, { 'content-type': 'text/event-stream' }).write('data: 1\n\n');
  });
  const { delivery } = await sendTo(server.host, { onEventText: (text) => text.endsWith('\n\n') });
  expect(delivery).toMatchObject({ ok: true, text: 'data: 1\n\n' });
});

test('reads invalid UTF-8, with advice', async () => {
  const server = await serve(() => new Response(Buffer.from('"é"', 'latin1')));
  const { httpClient, delivery } = await sendTo(server.host);
  expect([delivery, httpClient.advice]).toMatchObject([{ text: '"\ufffd"' }, [{ code: 'not_utf8' }]]);
});

test('refuses one large reply too many, and still serves small ones', async () => {
  const server = await serve(({ path }, response) =>
    path === '/small' ? {} : void response.write(Buffer.alloc(4_000_000)),
  );
  const controller = new AbortController();
  const refusals: unknown[] = [];
  const readers = Array.from({ length: 5 }, () =>
    sendTo(server.host, {}, { signal: controller.signal }).catch((error) => refusals.push(error.data)),
  );
  await vi.waitFor(() => expect(refusals).toMatchObject([{ status: 503, retryAfter: 2 }]), 20_000);
  expect((await sendTo(`${server.host}/small`)).delivery.ok).toBe(true);
  controller.abort();
  await Promise.all(readers);
});

// As a local workerd words them. It says the same for a refused connection as for a dropped one.
test.each([
  ['Network connection lost.', 'connection_failed', false],
  ['Gzip decompression failed.', 'connection_failed', false],
  ['Network connection failed: TLS handshake failed: invalid peer certificate: UnknownIssuer', 'tls_failed', true],
  [
    'Network connection failed: TLS handshake failed: received corrupt message of type InvalidContentType',
    'tls_failed',
    true,
  ],
])("workerd's %j is %s", (message, code, neverSent) => {
  expect(diagnoseError(new Error(message), new URL('https://shop.example.com'))).toMatchObject({
    failure: { code },
    neverSent,
  });
});

test.each([
  [530, 'error code: 1016', {}, 'dns_failed', true],
  [521, 'error code: 521', {}, 'connection_failed', true],
  [522, '<html>', { server: 'cloudflare' }, 'connection_failed', false],
  [524, 'error code: 524', {}, 'timeout', false],
  [526, 'error code: 526', {}, 'tls_failed', true],
  [403, 'error code: 1003', {}, 'not_public', true],
  [403, 'error code: 1020', {}, 'bot_wall', false],
  [403, '', { 'cf-mitigated': 'challenge' }, 'bot_wall', false],
  [200, '<html><title>Just a moment...</title>', {}, 'bot_wall', false],
  [403, '<html><script src="https://ct.captcha-delivery.com/c.js">', {}, 'bot_wall', false],
])('a %i page saying %j is not the store', async (status, body, headers, code, neverSent) => {
  const server = await serve(() => new Response(body, { status, headers }));
  expect((await sendTo(server.host)).delivery).toMatchObject({ failure: { code }, neverSent });
});

test.each([
  [403, '<html><title>Forbidden</title>'],
  [200, '<html><title>Shop</title><p>Verify you are human'],
  [521, '{"error":"own"}'],
])('a %i page saying %j is the store', async (status, body) => {
  const server = await serve(() => new Response(body, { status }));
  expect((await sendTo(server.host)).delivery).toMatchObject({ ok: true, status });
});
