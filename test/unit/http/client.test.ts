import { describe, expect, test } from 'vitest';
import { parseJson } from '../../../workers/core/http/parse-json.ts';
import { RequestError } from '../../../workers/core/request-error.ts';
import { testEnvironment } from '../../support/environment.ts';
import { redirect, sendTo, serve } from '../../support/http-clients.ts';

test('records a request and its reply', async () => {
  const server = await serve(() => ({ name: 'é' }));
  const { httpClient, delivery } = await sendTo(`${server.host}/mcp?shop=1`, { body: '{"q":"é"}' });
  expect(delivery).toMatchObject({ ok: true, status: 200, text: '{"name":"é"}', bytes: 13 });
  expect(server.requests).toMatchObject([{ url: '/mcp?shop=1', json: { q: 'é' } }]);
  expect(httpClient.exchanges).toMatchObject([
    { request: { method: 'POST', body: '{"q":"é"}' }, response: { status: 200, truncated: false } },
  ]);
});

test('tries plain HTTP for a local name only when no scheme was typed', async () => {
  const server = await serve(() => ({}));
  const guessed = await sendTo(`user:letmein@shop.test:${server.port}`, { body: '{}' });
  expect(guessed.delivery).toMatchObject({ ok: true, url: `http://shop.test:${server.port}/` });
  expect(server.requests[0]?.headers.authorization).toMatch(/^Basic /);
  const typed = await sendTo(`https://shop.test:${server.port}`);
  expect(typed.delivery).toMatchObject({ failure: { code: 'tls_failed' }, neverSent: true });
});

describe('redirects', () => {
  test.each([301, 302, 307, 308])('a POST stays a POST after %i', async (status) => {
    const server = await serve(({ path }) => (path === '/' ? redirect('/moved', status) : {}));
    const { httpClient, delivery } = await sendTo(server.host, { body: '{"a":1}' });
    expect(delivery).toMatchObject({ status: 200, redirects: [{ status, to: `${server.origin}/moved` }] });
    expect(server.requests[1]).toMatchObject({ method: 'POST', body: '{"a":1}' });
    expect(httpClient.exchanges).toHaveLength(2);
  });

  test.each([
    [303, false],
    [302, true],
  ])('a POST that may have been carried out is not repeated after %i', async (status, placesOrder) => {
    const server = await serve(() => redirect('/thanks', status));
    expect((await sendTo(server.host, { body: '{}', placesOrder })).delivery).toMatchObject({ status });
    expect(server.requests).toHaveLength(1);
  });

  test('a loop ends at the limit', async () => {
    const server = await serve(() => redirect('/'));
    expect((await sendTo(server.host)).delivery).toMatchObject({ failure: { code: 'too_many_redirects' } });
    expect(server.requests).toHaveLength(6);
  });

  test('credentials stay behind when the origin changes', async () => {
    const other = await serve(() => ({}));
    const server = await serve(() => redirect(other.origin, 307));
    const request = { headers: { 'x-api-key': 'own', accept: 'text/plain' } };
    await sendTo(`user:letmein@${server.host}`, request, { headers: { 'X-Buyer': 'someone' } });
    expect(server.requests[0]?.headers).toMatchObject({ 'x-buyer': 'someone', 'x-api-key': 'own' });
    expect(Object.keys(other.requests[0]?.headers ?? {}).sort()).toEqual([
      'accept',
      'accept-encoding',
      'connection',
      'host',
      'user-agent',
    ]);
    const { delivery } = await sendTo(server.host, { body: '{"credential":{"token":"tok_planted"}}' });
    expect(delivery).toMatchObject({ status: 307 });
    expect(other.requests).toHaveLength(1);
  });

  test('credentials reach another origin once it is trusted', async () => {
    const [store, endpoint] = [await serve(() => ({})), await serve(() => ({}))];
    const { httpClient } = await sendTo(store.host, {}, { headers: { 'x-key': 'planted' } });
    await httpClient.send({ transport: 'mcp', method: 'GET', url: endpoint.origin });
    httpClient.trust(`${endpoint.origin}/mcp`);
    await httpClient.send({ transport: 'mcp', method: 'GET', url: endpoint.origin });
    expect(endpoint.requests.map(({ headers }) => headers['x-key'])).toEqual([undefined, 'planted']);
  });
});

describe('the guard', () => {
  test.each(['local', 'hosted'] as const)('a public store never leads inward in %s mode', async (mode) => {
    const inner = await serve(() => ({}));
    const store = await serve(({ url }) => redirect(decodeURIComponent(url.slice(2))));
    const env = testEnvironment({ mode, publicHosts: { 'shop.example.com': store } });
    for (const host of ['127.0.0.1', 'localhost', '0x7f.1', '[::ffff:127.0.0.1]', 'shop.ddev.site']) {
      const target = encodeURIComponent(`https://${host}:${inner.port}`);
      const { delivery } = await sendTo(`shop.example.com/?${target}`, {}, { env });
      expect(delivery).toMatchObject({ failure: { code: 'not_public' }, neverSent: false });
    }
    expect(inner.requests).toEqual([]);
  });

  test('a name that turns private after the check gets no request', async () => {
    const inner = await serve(() => ({}));
    const env = testEnvironment({ resolve: async () => ['93.184.215.14'] });
    const { delivery } = await sendTo(`http://shop.ddev.site:${inner.port}`, {}, { env });
    expect(delivery).toMatchObject({ failure: { code: 'not_public' }, neverSent: true });
    expect(inner.requests).toEqual([]);
  });

  test('a name is resolved once, and a refusal to admit stops the request', async () => {
    const store = await serve(() => ({}));
    let lookups = 0;
    const env = testEnvironment({
      publicHosts: { 'shop.example.com': store },
      resolve: async () => {
        lookups++;
        return ['93.184.215.14'];
      },
      admit: async () => {
        if (store.requests.length > 0) throw new RequestError(429, 'rate_limited', 'Too many.');
      },
    });
    await sendTo('shop.example.com', {}, { env });
    await expect(sendTo('shop.example.com', {}, { env })).rejects.toThrow('Too many.');
    expect([lookups, store.requests.length]).toEqual([1, 1]);
  });
});

describe('masking', () => {
  const secret = 'planted/"se+cret=';

  test('hides a header and its echoes in any spelling', async () => {
    const inner = JSON.stringify({ secret }).replaceAll('/', '\\/');
    const server = await serve(() =>
      Response.json(
        { secret, inner, link: encodeURIComponent(secret) },
        { headers: { 'x-echo': secret, 'set-cookie': 'a=planted' } },
      ),
    );
    const { httpClient, delivery } = await sendTo(
      `${server.host}/?token=planted-query`,
      {},
      { headers: { Authorization: `Bearer ${secret}` } },
    );
    expect(JSON.stringify(httpClient.exchanges)).not.toContain('planted');
    expect(delivery.ok && delivery.text).toContain('planted');
    expect(httpClient.mask({ list: [`said ${secret}`] })).toEqual({ list: ['said [masked]'] });
  });

  test('hides a secret that lies across the cut', async () => {
    const server = await serve(() => new Response(`${'x'.repeat(256 * 1024 - 8)}planted-secret${'y'.repeat(99)}`));
    const { httpClient } = await sendTo(`user:planted-secret@${server.host}`);
    expect(httpClient.exchanges[0]?.response).toMatchObject({
      truncated: true,
      body: expect.stringMatching(/x\[masked\]$/),
    });
  });

  test('hides the start of a secret in a quotation that was cut short', async () => {
    const server = await serve(() => new Response(`Warning: ${'x'.repeat(95)} planted-secret-of-some-length\n{}`));
    const { httpClient, delivery } = await sendTo(`user:planted-secret-of-some-length@${server.host}`);
    const parsed = parseJson(delivery.ok ? delivery.text : '');
    expect(JSON.stringify(parsed)).toMatch(/planted-[\w-]*…/);
    expect(JSON.stringify(httpClient.mask(parsed))).toContain('x [masked]…');
  });

  test('refuses more headers than it can mask quickly', async () => {
    const headers = Object.fromEntries(Array.from({ length: 65 }, (_, index) => [`x-${index}`, 'value']));
    await expect(sendTo('flower-shop.local', {}, { headers })).rejects.toThrow(/^headers: /);
  });

  test('hides a payment credential, short fields included, and sends it whole', async () => {
    const server = await serve(({ json }) => ({ declined: json.payment.credential.number }));
    const payment = { credential: { type: 'card', number: '4242424242424242', cvc: 123 } };
    const { httpClient } = await sendTo(server.host, { body: JSON.stringify({ payment }) });
    expect(server.requests[0]?.json).toEqual({ payment });
    expect(httpClient.exchanges).toMatchObject([
      {
        request: { body: '{"payment":{"credential":{"type":"card","number":"[masked]","cvc":"[masked]"}}}' },
        response: { body: '{"declined":"[masked]"}' },
      },
    ]);
  });
});
