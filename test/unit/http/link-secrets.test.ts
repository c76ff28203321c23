import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { hideInIds, hideInLink, isOpaque, replaceLinks } from '../../../workers/core/http/link-secrets.ts';

const hide = (): string => '#';
const inText = (text: string): string => replaceLinks(text, (link) => hideInLink(link, hide));

describe('the opaque parts of a link', () => {
  it.each([
    ['https://shop.example/pay/Zq81xxKey7?step=payment&t=aB3xZ', 'https://shop.example/pay/#?step=payment&t=#'],
    ['https://shop.example/o/8829104477/status#c2VjcmV0a2V5MTIzNDU2==', 'https://shop.example/o/#/status##'],
    ['https://shop.example/b/3f2b8c1e-aaaa-4bbb-8ccc-0123456789ab', 'https://shop.example/b/#'],
    ['https://shop.example/b/XKQWPA/qwrtzxkp?key=roses&pin=1234', 'https://shop.example/b/#/#?key=#&pin=#'],
    ['https://ann:pw@shop.example/ABCD-EFGH-JKLM', 'https://#@shop.example/#'],
    ['/checkout/chk_9f8e7d6c', '/checkout/#'],
  ])('are hidden in %s', (link, masked) => {
    expect(hideInLink(link, hide)).toBe(masked);
  });

  it.each([
    'https://ucp.dev/2026-04-08/schemas/shopping/card_payment_instrument.json',
    'https://shop-2.example:8443/api/v1/oauth2/getProducts?locale=en-US&ec_version=2026-04-08',
    'https://shop.example/.well-known/ucp',
    'https://shop.example/products/red-roses-12-stems-500ml/Bl%C3%BCten',
  ])('are not found in %s', (link) => {
    expect(hideInLink(link, hide)).toBe(link);
  });

  it('are found in prose, HTML and escaped JSON', () => {
    expect(inText('Pay at https://a.example/p/Zq81xxKey7, or [here](https://a.example/p/Zq81xxKey7).')).toBe(
      'Pay at https://a.example/p/#, or [here](https://a.example/p/#).',
    );
    expect(inText('<a href="https://a.example/?a=b&amp;t=Zq81xxKey7">')).toBe(
      '<a href="https://a.example/?a=b&amp;t=#">',
    );
    expect(inText('"https:\\/\\/a.example\\/p\\/Zq81xxKey7?a=b\\u0026key=abc"')).toBe(
      '"https:\\/\\/a.example\\/p\\/#?a=b\\u0026key=#"',
    );
  });

  it('are found in a link with no scheme', () => {
    expect(inText('Go to pay.example.com/s/Zq81xxKey7.')).toBe('Go to pay.example.com/s/#.');
  });

  it('are found in ids', () => {
    expect(hideInIds('gid://shop/Cart/abc?key=def', hide)).toBe('gid://shop/Cart/#?key=#');
  });

  it('include random tokens', () => {
    const bytes = fc.noBias(fc.uint8Array({ minLength: 12, maxLength: 32 }));
    const property = fc.property(bytes, fc.constantFrom('hex', 'base64url', 'base64'), (token, encoding) =>
      isOpaque(encodeURIComponent(Buffer.from(token).toString(encoding))),
    );
    fc.assert(property, { seed: 1, numRuns: 1000 });
  });
});
