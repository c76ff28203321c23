import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseAddress } from '../../../workers/core/http/address.ts';
import { guardUrl, isPrivateHost } from '../../../workers/core/http/guard.ts';
import { RequestError } from '../../../workers/core/request-error.ts';

test.each([
  ['Shop.Example.com', 'https://shop.example.com/'],
  ['  https://shop.example.com/a/b?c=1#top \n', 'https://shop.example.com/a/b?c=1'],
  ['shop.example.com/.well-known/ucp', 'https://shop.example.com/.well-known/ucp'],
  ['shop.example.com./', 'https://shop.example.com/'],
  ['<https://shop.example.com>', 'https://shop.example.com/'],
  ['"shop.example.com"\u200b', 'https://shop.example.com/'],
  ['//shop.example.com', 'https://shop.example.com/'],
  ['HTTP://shop.example.com:80', 'http://shop.example.com/'],
  ['bücher.example', 'https://xn--bcher-kva.example/'],
  ['shop.example.com/?next=https://example.org', 'https://shop.example.com/?next=https://example.org'],
  ['localhost:3000', 'http://localhost:3000/'],
  ['localhost:8443', 'https://localhost:8443/'],
  ['127.0.0.1:3000/shop', 'http://127.0.0.1:3000/shop'],
  ['[::1]:3000', 'http://[::1]:3000/'],
  ['my_shop:8080', 'https://my_shop:8080/'],
  ['flower-shop.local', 'https://flower-shop.local/'],
])('reads %j', (text, url) => {
  expect(parseAddress(text, 'domain').url).toBe(url);
});

test('moves a user name and password out of the address', () => {
  const { authorization, ...rest } = parseAddress('user:p@ss%wörd@shop.example.com/shop', 'domain');
  expect(authorization).toBe(`Basic ${Buffer.from('user:p@ss%wörd').toString('base64')}`);
  expect(rest).toMatchObject({ url: 'https://shop.example.com/shop', host: 'shop.example.com', path: '/shop' });
});

test.each([
  ...['', '  ', 'two words', 'ftp://example.com', 'file:///tmp/ucp', 'javascript:alert(1)', '/ucp', './ucp.json'],
  ...['https://', 'a..b', 'example.com:99999', 'example.com:0', 'someone@example.com', 'a.com\nb.com', '*.example.com'],
])('refuses %j and names the field', (text) => {
  expect(() => parseAddress(text, 'endpoint')).toThrow(/^endpoint: /);
});

test('keeps a password out of a refusal', () => {
  expect(() => parseAddress('user:planted@not a host', 'domain')).toThrow(/^domain: "not a host" is not/);
});

test('any text is an address that reads back the same, or a refusal', () => {
  const piece = fc.oneof(
    fc.string({ unit: 'binary', maxLength: 3 }),
    fc.constantFrom(...'http: // : @ . [ ] ::1 80 a % ? #'.split(' ')),
  );
  const property = fc.property(fc.array(piece), (pieces) => {
    let url: string;
    try {
      url = parseAddress(pieces.join(''), 'domain').url;
    } catch (error) {
      return error instanceof RequestError;
    }
    return parseAddress(url, 'domain').url === url;
  });
  fc.assert(property, { seed: 1, numRuns: 3000 });
});

const hostname = (host: string) => new URL(`https://${host}`).hostname;

test.each([
  ...['127.0.0.1', '127.1', '2130706433', '0x7f.1', '0177.0.0.1', '0', '①②⑦.0.0.1', '127.0.0.1.', '%31%32%37.0.0.1'],
  ...[
    '10.0.0.1',
    '172.16.0.1',
    '192.168.1.1',
    '169.254.0.1',
    '100.64.0.1',
    '198.18.0.1',
    '224.0.0.1',
    '255.255.255.255',
  ],
  ...['[::1]', '[::]', '[::ffff:127.0.0.1]', '[::127.0.0.1]', '[fd00::1]', '[fe80::1]', '[fec0::1]'],
  ...['[64:ff9b::7f00:1]', '[2002:7f00:1::]', 'localhost', 'LOCALHOST.', 'localhost..', 'a.localhost', 'intranet'],
  ...['shop.test', 'printer.local', 'db.internal', 'router.home.arpa'],
])('%s is private', (host) => {
  expect(isPrivateHost(hostname(host))).toBe(true);
});

test.each([
  'example.com',
  '1shop.example.com',
  'local.example.com',
  '93.184.215.14',
  '[2606:2800::1]',
  '[64:ff9b::5db8:d70e]',
])('%s is public', (host) => {
  expect(isPrivateHost(hostname(host))).toBe(false);
});

test.each([
  ['https://example.com', 'hosted', false, undefined],
  ['http://example.com', 'hosted', false, 'not_public'],
  ['https://localhost', 'hosted', true, 'not_public'],
  ['http://example.com', 'local', false, undefined],
  ['http://localhost', 'local', false, 'not_public'],
  ['http://localhost', 'local', true, undefined],
  ['file:///tmp/ucp', 'local', true, 'connection_failed'],
] as const)('the guard on %s, %s, local store: %s', (url, mode, local, code) => {
  expect(guardUrl(new URL(url), { mode, local })?.code).toBe(code);
});
