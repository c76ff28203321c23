import { createHash, createPublicKey, generateKeyPairSync, sign } from 'node:crypto';
import * as fc from 'fast-check';
import { createSigner, createVerifier, httpbis } from 'http-message-signatures';
import { describe, expect, test } from 'vitest';
import type { Message } from '../../../workers/core/auth/signatures/base.ts';
import { signingKeyFrom } from '../../../workers/core/auth/signatures/key.ts';
import { signRequest } from '../../../workers/core/auth/signatures/sign.ts';
import { verifyMessage } from '../../../workers/core/auth/signatures/verify.ts';

const policy = { now: Date.now(), required: [] };

describe("RFC 9421's appendix B", () => {
  const p256 = {
    kid: 'test-key-ecc-p256',
    kty: 'EC',
    crv: 'P-256',
    x: 'qIVYZVLCrPZHGHjP17CTW0_-D9Lfw0EkjqF7xB4FivA',
    y: 'Mc4nN9LTDOBhfoUeg8Ye9WedFRhnZXZJA12Qp0zZ6F0',
  };
  const ed25519 = {
    kid: 'test-key-ed25519',
    kty: 'OKP',
    crv: 'Ed25519',
    x: 'JrQLj5P_89iXES9-vFgrIy29clF9CC_oPPsw3c5D0bs',
  };
  const response = {
    status: 200,
    body: '{"message": "good dog"}',
    headers: {
      'content-type': 'application/json',
      'content-digest':
        'sha-512=:mEWXIS7MaLRuGgxOBdODa3xqM1XdEvxoYhvlCFJ41QJgJc4GTsPp29l5oGX69wWdXymyU0rjJuahq4l5aGgfLQ==:',
      'content-length': '23',
      'signature-input':
        'sig-b24=("@status" "content-type" "content-digest" "content-length");created=1618884473;keyid="test-key-ecc-p256"',
      signature: 'sig-b24=:wNmSUAhwb5LxtOtOpNa6W5xj067m5hFrj0XQ4fvpaCLx0NKocgPquLgyahnzDnDAUy5eCdlYUEkLIj+32oiasw==:',
    },
  };
  const changed = (headers: Record<string, string>, rest: Partial<Message> = {}) => ({
    ...response,
    ...rest,
    headers: { ...response.headers, ...headers },
  });

  test('B.1.3: the private key gives the published public one', async () => {
    const { jwk } = await signingKeyFrom(Buffer.from('UpuF81l-kOxbjf7T4mNSv0r5tN67Gim7rnf6EFpcYDs', 'base64url'));
    expect(jwk).toMatchObject({ x: p256.x, y: p256.y });
    expect(jwk).not.toHaveProperty('d');
  });

  test('B.2.4: a response signed with P-256', async () => {
    expect(await verifyMessage(response, [ed25519, p256], policy)).toMatchObject({ ok: true, bodyChecked: true });
  });

  test('B.2.6: a request signed with Ed25519', async () => {
    const headers = {
      date: 'Tue, 20 Apr 2021 02:07:55 GMT',
      'content-type': 'application/json',
      'content-length': '18',
      'signature-input':
        'sig-b26=("date" "@method" "@path" "@authority" "content-type" "content-length");created=1618884473;keyid="test-key-ed25519"',
      signature: 'sig-b26=:wqcAqbmYJ2ji2glfAMaRy4gruYYnx2nEFN2HN6jrnDnQCK1u02Gb04v9EDgwUPiu4A0w6vuQv5lIp5WPpBKRCw==:',
    };
    const request = { method: 'POST', url: new URL('https://example.com/foo?param=Value&Pet=dog'), headers };
    expect((await verifyMessage(request, [ed25519], policy)).ok).toBe(true);
    expect((await verifyMessage({ ...request, method: 'PUT' }, [ed25519], policy)).ok).toBe(false);
  });

  const input = response.headers['signature-input'];
  const der = sign('sha256', Buffer.from('x'), generateKeyPairSync('ec', { namedCurve: 'P-256' }).privateKey);
  test.each([
    ['content-digest', changed({}, { body: '{"message": "bad dog"}' })],
    ['content-type', changed({ 'content-type': 'application/json; charset=utf-8' })],
    ['@status', changed({}, { status: 201 })],
    ['keyid', changed({ 'signature-input': input.replace('ecc-p256', 'other') })],
    ['date', changed({ 'signature-input': input.replace('"@status"', '"@status" "date"') })],
    ['expires', changed({ 'signature-input': `${input};expires=1618884500` })],
    ['signature', changed({ signature: `sig-b24=:${der.toString('base64')}:` })],
    ['signature-input', changed({ signature: 'other=:AAAA:' })],
    [null, changed({ 'content-length': '24' })],
  ])('a damaged B.2.4 is blamed on %s', async (component, message) => {
    expect(await verifyMessage(message, [p256], policy)).toMatchObject({ ok: false, component });
  });

  test('a signature must cover what the policy requires', async () => {
    expect(await verifyMessage(response, [p256], { ...policy, required: ['date'] })).toMatchObject({
      component: 'date',
    });
  });

  test('no damage to the signature headers or the key throws', async () => {
    const damage = fc.tuple(
      fc.constantFrom('signature', 'signature-input', 'content-digest'),
      fc.nat(),
      fc.string({ maxLength: 4 }),
    );
    const property = fc.asyncProperty(damage, fc.option(fc.jsonValue()), async ([name, at, junk], x) => {
      const value = response.headers[name];
      const cut = at % value.length;
      const message = changed({ [name]: value.slice(0, cut) + junk + value.slice(cut + 1) });
      expect(await verifyMessage(message, [{ ...p256, x: x ?? p256.x }], policy)).toHaveProperty('ok');
    });
    await fc.assert(property, { seed: 1, numRuns: 400 });
  });
});

describe('against http-message-signatures', () => {
  test('it verifies our request, over the components that UCP names', async () => {
    const key = await signingKeyFrom(createHash('sha256').update('test').digest());
    const url = new URL('https://shop.example.com:8443/ucp/carts?shop=a%20b');
    const own = {
      'ucp-agent': 'profile="https://example.com/p"',
      'idempotency-key': 'k',
      'content-type': 'application/json',
    };
    const added = await signRequest({ method: 'POST', url, headers: own, body: '{"hello": "world"}' }, key, Date.now());
    // The digest of this body in RFC 9530.
    expect(added['content-digest']).toBe('sha-256=:X48E9qOokqqrvdts8nOJRJN3OWDUoyWxBf7kbu9DBPE=:');
    expect(added['signature-input']).toMatch(
      /^sig1=\("@method" "@authority" "@path" "@query" "ucp-agent" "idempotency-key" "content-digest" "content-type"\);created=\d+;keyid="[\w-]{43}"$/,
    );
    const verify = createVerifier(createPublicKey({ key: key.jwk, format: 'jwk' }), 'ecdsa-p256-sha256');
    const check = (to: string) =>
      httpbis.verifyMessage(
        { keyLookup: async () => ({ verify }) },
        { method: 'POST', url: to, headers: { ...own, ...added } },
      );
    expect([await check(url.href), await check(`${url.href}&x`)]).toEqual([true, false]);
  });

  test.each([
    ['ecdsa-p256-sha256', generateKeyPairSync('ec', { namedCurve: 'P-256' })],
    ['ecdsa-p384-sha384', generateKeyPairSync('ec', { namedCurve: 'P-384' })],
    ['ed25519', generateKeyPairSync('ed25519')],
  ])('we verify its %s reply, bound to the request', async (algorithm, { privateKey, publicKey }) => {
    const request = { method: 'GET', url: new URL('https://shop.example.com/orders/1'), headers: {} };
    const config = { key: createSigner(privateKey, algorithm, 'k1'), fields: ['@status', 'content-type', '@path;req'] };
    const signed = await httpbis.signMessage(
      config,
      { status: 200, headers: { 'content-type': 'text/plain' } },
      request,
    );
    const headers = Object.fromEntries(new Headers(signed.headers as Record<string, string>));
    const keys = [{ ...publicKey.export({ format: 'jwk' }), kid: 'k1' }];
    expect((await verifyMessage({ status: 200, headers, request }, keys, policy)).ok).toBe(true);
  });
});
