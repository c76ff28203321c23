import { expect, test } from 'vitest';
import { parseHeaders } from '../../../web/inspector/headers.ts';
import { looksLikeEndpoint } from '../../../web/inspector/target.ts';
import { safeUrl } from '../../../web/lib/safe-url.ts';

test.each([
  'javascript:alert(1)',
  ' JAVA\nSCRIPT:alert(1)',
  'data:text/html,x',
  '//example.com',
  '/api/v1/tokens',
  7,
  null,
])('%j is never a link or an image', (value) => {
  expect(safeUrl(value)).toBeUndefined();
});

test('an http(s) address is one', () => {
  expect(safeUrl('HTTPS://example.com/a b')).toBe('https://example.com/a%20b');
});

test.each([
  ['https://shop.example.com/api/ucp/mcp', true],
  ['localhost:3000/mcp/?key=1', true],
  ['mcp.example.com', false],
  ['https://mcp', false],
  ['https://shop.example.com/.well-known/ucp', false],
])('%s is an endpoint: %s', (address, expected) => {
  expect(looksLikeEndpoint(address)).toBe(expected);
});

test('typed headers keep their colons, and a bad line is named', () => {
  expect(parseHeaders('\nX-Back: https://example.com \r\n')).toEqual({ headers: { 'X-Back': 'https://example.com' } });
  expect(parseHeaders('A: 1\nB 2').error).toMatch(/^Line 2/);
});
