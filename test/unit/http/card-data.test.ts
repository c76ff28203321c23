import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { hideCardData } from '../../../workers/core/http/card-data.ts';
import { Secrets } from '../../../workers/core/http/secrets.ts';
import { fromJson, toJson } from '../../../workers/core/json-text.ts';

const M = '[masked]';
const sent = <T>(value: T): T => hideCardData(value, 'request');

function withCheckDigit(digits: string): string {
  const doubled = [...digits].reverse().map((digit, index) => Number(digit) * (2 - (index % 2)));
  const sum = doubled.reduce((total, value) => total + (value > 9 ? value - 9 : value), 0);
  return digits + ((10 - (sum % 10)) % 10);
}
const digits = (length: number) =>
  fc.string({ unit: fc.constantFrom(...'0123456789'), minLength: length, maxLength: length });

describe('card data', () => {
  it.each([
    [
      { card_number: '4111111111111111', cvc: '737' },
      { card_number: M, cvc: M },
    ],
    [
      { karte: 5555555555554444, pruefziffer: 737, amount: 350 },
      { karte: M, pruefziffer: M, amount: 350 },
    ],
    [
      { cardNo: '4111 1111 1111 1112', CVV2: 1234 },
      { cardNo: M, CVV2: M },
    ],
    [{ card: { number: '30569309025904', code: '737' } }, { card: { number: M, code: M } }],
    [
      { pan: '4222222222222', id: '4222222222222' },
      { pan: M, id: M },
    ],
    [[{ name: 'cvc', value: '737' }], [{ name: 'cvc', value: M }]],
    [
      { payment_token: 'abc', payment: { token: 'def', type: 'card' } },
      { payment_token: M, payment: { token: M, type: 'card' } },
    ],
    [
      { tool: 'pay', token: 'abc' },
      { tool: 'pay', token: M },
    ],
    [{ source: 'tok_1NqXz2LkdIwHu7ix' }, { source: M }],
    ['Use 3782 822463 10005, security code is 1234.', `Use ${M}, security code is ${M}.`],
    ['Use 4111-1111-1111-1111 12/30 737 and ship to 94103', `Use ${M} 12/30 ${M} and ship to 94103`],
    ['1234 4111 1111 1111 1111 5555 5555 5555 4444', `1234 ${M} ${M}`],
    ['my card is 30569309025904, payment token: abc_123x.', `my card is ${M}, payment token: ${M}.`],
    [
      'https://a.example/pay/4111111111111111?n=4111%201111%201111%201111&cvc=737',
      `https://a.example/pay/${M}?n=${M}&cvc=${M}`,
    ],
    ['{ "a": 9007199254740993, "b":4111111111111111 }', `{ "a": 9007199254740993, "b":"${M}" }`],
    ['{"text":"{\\"cvc\\":737,\\"n\\":\\"4111111111111111', `{"text":"{\\"cvc\\":\\"${M}\\",\\"n\\":\\"${M}`],
  ])('is masked in %j', (value, masked) => {
    expect(sent(value)).toEqual(masked);
  });

  it('is found in any member, however it is spaced and quoted', () => {
    const number = fc
      .tuple(fc.constantFrom('41', '52', '22', '60', '35'), digits(13))
      .map((parts) => withCheckDigit(parts.join('')));
    const property = fc.property(number, fc.constantFrom('', ' ', '-', '\u00a0'), fc.nat(3), (card, gap, layers) => {
      const quote = (note: string) =>
        Array.from({ length: layers }).reduce((inner) => ({ text: JSON.stringify(inner) }), { note });
      expect(hideCardData(quote(`use\n${card.match(/.{4}/g)?.join(gap)}.`), 'reply')).toEqual(quote(`use\n${M}.`));
    });
    fc.assert(property, { seed: 1 });
  });

  it('is not found in ids, GTINs, times and decimals that pass the Luhn check', () => {
    const property = fc.property(digits(17), (random) => {
      const make = (start: string, length: number) => withCheckDigit((start + random).slice(0, length - 1));
      const long = make('4', 16);
      const anywhere = [
        make('4', 13),
        make('45', 14),
        make('36', 14),
        make('17', 13),
        make('17', 16),
        make('82', 18),
        make('5', 19),
      ];
      const value = {
        anywhere: anywhere.flatMap((text) => [text, `Item ${text} is sold out`]),
        ids: { id: long, variantId: Number(long), order_id: long, sku: long, tracking_number: long },
        text: `gid://shopify/Order/${long} /products/${long}?variant=${long} chk_${long} 0.${long}`,
      };
      expect(sent(value)).toBe(value);
    });
    fc.assert(property, { seed: 1 });
  });

  it('is found in a number too long for a double, and no other such number is changed', () => {
    const masked = sent(fromJson('{"pan":6221261111111111113,"item":820982911946154508}'));
    expect(toJson(masked)).toBe(`{"pan":"${M}","item":820982911946154508}`);
  });

  it('is not found in schemas, cart tokens or sizes', () => {
    const value = {
      input_schema: { properties: { payment: { token: { description: 'Try tok_visa' } } } },
      call: { cart_token: 'abc123', page_token: 'def456', sizes: '41 42 43 44 45 46 47 48', cvc: 'On the back' },
    };
    expect(sent(value)).toBe(value);
  });

  it('is masked where a store repeats it in another form', () => {
    const secrets = new Secrets();
    secrets.hidePayment('{"card_number":"3056 930902 5904","payment_token":"opaque-one"}');
    expect(secrets.mask({ ref: 30569309025904, said: 'opaque-one failed' })).toEqual({ ref: M, said: `${M} failed` });
  });

  it("leaves a store's own token to the caller, and out of the record", () => {
    const secrets = new Secrets();
    const body = '{"payment_token":"opaque-one"}';
    expect([secrets.maskRecord(body), secrets.mask(body)]).toEqual([`{"payment_token":"${M}"}`, body]);
  });

  it("is found across the events of a model's stream", () => {
    const stream = (pieces: string[]) =>
      pieces.map((piece) => `data: ${JSON.stringify({ arguments: piece })}\n\n`).join('');
    expect(new Secrets().maskStream(stream(['{"n":"41111', '11111111111","c', 'vc":"7', '37"}']))).toBe(
      stream([`{"n":"${M}","cvc":"${M}"}`, '', '', '']),
    );
  });

  it('leaves any other JSON as it is written, whole or cut short', () => {
    const property = fc.property(fc.json(), fc.nat(), (json, cut) => {
      const text = `card ${json.replace(/\d/g, '0').slice(0, cut % (2 * json.length))}`;
      expect(sent(text)).toBe(text);
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });

  it.each(['1', '1111 ', '{"', '["', '"\\', '{"a":', '{ ', ' ', 'cvc ', 'tok_', '"text":"'])(
    'gets through a long run of %s',
    (unit) => {
      expect(new Secrets().maskStream(`${unit.repeat(100_000)} card`)).toMatch(/card$|\[masked\]/);
    },
  );
});
