import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Echoes } from '../../../workers/core/session/echoes.ts';
import { findPrivateValues, maskForShare } from '../../../workers/core/session/mask.ts';

function share<T>(value: T): T {
  const echoes = new Echoes();
  for (const found of findPrivateValues(value)) echoes.add(found);
  return maskForShare(value, echoes);
}

const checkout = {
  id: 'gid://shop/Checkout/Tok3nOfTheCart99?key=5ecre7key5ecre7key',
  status: 'incomplete',
  buyer: { first_name: 'Zoë', name: 'Placeholder Buyer', email: 'buyer@example.com', phone_number: '555 0100' },
  fulfillment: {
    destinations: [{ id: 'd1', street_address: '1 Sample Way', city: 'Sampleton', address_country: 'US' }],
  },
  payment: { instruments: [{ credential: { type: 'card', number: 4242424242424242, token: 'tok_visa' } }] },
  continue_url: 'https://shop.example.com/checkout/Zq81xxLinkKey7?other=An0therKey123',
  totals: [{ type: 'total', amount: 3500 }],
};
const SECRETS =
  /Tok3nOf|5ecre7|Zoë|Placeholder|buyer@|555 0100|Sample Way|Sampleton|42424242|tok_visa|Zq81xx|An0therKey/;

describe('a share', () => {
  const text = JSON.stringify(checkout);
  const mcpBody = JSON.stringify({ result: { content: [{ type: 'text', text }] } });

  it.each([
    ['an object', checkout],
    ['a body', text],
    ['the text copy inside a body', mcpBody],
    ['an event stream', `event: message\ndata: ${mcpBody}\n\n`],
    ['a body cut short, beside its payload', [checkout, mcpBody.slice(0, -20)]],
    ['a REST path', `https://shop.example.com/checkout-sessions/${encodeURIComponent(checkout.id)}/complete`],
    ['prose in another event', [checkout, 'Thanks, Zoë! We ship to 1 Sample Way and charge tok_visa.']],
  ])('hides what is private in %s', (_, value) => {
    expect(JSON.stringify(value)).toMatch(SECRETS);
    expect(JSON.stringify(share(value))).not.toMatch(SECRETS);
  });

  it('hides named members of a body cut short, with nothing else to go on', () => {
    expect(share(mcpBody.slice(0, -20))).not.toMatch(/Zoë|buyer@|555 0100|Sample Way|tok_visa|5ecre7|Zq81xx/);
  });

  it('keeps what an engineer needs', () => {
    expect(share(checkout)).toMatchObject({
      id: 'gid://shop/Checkout/[masked]?key=[masked]',
      status: 'incomplete',
      fulfillment: { destinations: [{ id: 'd1', address_country: 'US' }] },
      payment: { instruments: [{ credential: { type: 'card' } }] },
      continue_url: 'https://shop.example.com/checkout/[masked]?other=[masked]',
      totals: checkout.totals,
    });
  });

  it('leaves schemas, pictures, dates and longer words alone', () => {
    const harmless = {
      input_schema: { properties: { buyer: { type: 'object', description: 'Who pays', required: ['email'] } } },
      image_url: 'https://cdn.example.com/rose@2x.png',
      at: '2026-12-01T00:00:00Z',
      title: 'Annual bouquet',
      body: '{ "spaced":   true }',
    };
    expect(share({ harmless, buyer: { first_name: 'Ann', postal_code: '2026' } }).harmless).toEqual(harmless);
  });

  it("keeps a link's words, dates and host names, and a hotel's own address", () => {
    const link = 'https://stores.example.com/shop-2.example.com/order-status/KEY?ec_version=2026-04-08';
    const property = { address: { street_address: '2 Harbour Row' } };
    const masked = share({ continue_url: link.replace('KEY', 'qwertyuiopasdfghjklz'), property });
    expect(masked).toEqual({ continue_url: link.replace('KEY', '[masked]'), property });
    expect(share({ properties: { address: '1 Sample Way' } })).toEqual({ properties: { address: '[masked]' } });
  });

  it('survives nesting past any limit, and a key named __proto__', () => {
    expect(share(`${'['.repeat(3000)}"buyer@example.com"${']'.repeat(3000)}`)).not.toContain('buyer@');
    expect(share('{"__proto__":{"email":"x"}}')).toBe('{"__proto__":{"email":"[masked]"}}');
  });

  it('hides any value under a private name, however deeply it is quoted', () => {
    const property = fc.property(fc.string({ unit: 'grapheme' }), fc.nat(3), (noise, layers) => {
      let value: unknown = { last_name: `${noise}Qx7private` };
      for (let layer = 0; layer < layers; layer++) value = { text: JSON.stringify(value) };
      expect(JSON.stringify(share(value))).not.toContain('Qx7private');
    });
    fc.assert(property, { seed: 1 });
  });

  it.each(['a', 'a@', '"a":"\\', '"a":"', '?a', 'a.', '+1', 'data: {'])('gets through a long run of %s', (unit) => {
    expect(share(unit.repeat(100_000))).toBeTypeOf('string');
  });
});
