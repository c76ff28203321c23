import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import type { TimelineEvent } from '../../../workers/contract/timeline.ts';
import { findInShared, ShareMask } from '../../../workers/core/session/mask.ts';

const M = '[masked]';

/** Masks events, which here have only the members that matter. */
function shareAll(parts: object[], shown: string[] = []): Record<string, unknown>[] {
  const events = parts.map((part) => ({ type: 'call', exchanges: [], ...part }) as unknown as TimelineEvent);
  const mask = new ShareMask(events.flatMap(findInShared), shown);
  return events.map((event) => mask.apply(event));
}

/** Masks what a store said, after these arguments were typed. */
function share<T>(payload: T, typed: object = {}, shown: string[] = []): T {
  return shareAll([{ payload }, { arguments: typed }], shown)[0].payload as T;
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

  it('masks links in any member and in prose, but not pictures or product pages', () => {
    const media = [{ type: 'image', url: 'https://cdn.example.com/f/8829104477/Zq81xxLinkKey7.jpg?v=1712345678' }];
    const products = [{ id: '8829104477', url: 'https://shop.example.com/p/8829104477', media }];
    const said = (key: string) => ({
      products,
      payment_url: `https://pay.example.com/s/${key}`,
      qr_image_url: `https://pay.example.com/qr/${key}`,
      next_url: `/resume/${key}`,
      note: `Pay at https://pay.example.com/s/${key}, or quote ${key.toLowerCase()}.`,
    });
    expect(share(said('Zq81xxLinkKey7'))).toEqual(said(M));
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

describe('what a person typed', () => {
  const typed = {
    customer_name: 'Zoë Straßberg',
    ship_to: { line1: '14 Larkspur Lane', country: 'US' },
    mobile: '415-555-0142',
    initials: 'ZS',
    passenger: { id: 'X1234567', age: 41 },
    seats: { 'Ida Quill': true },
    line_items: [{ item: { id: 'red-roses' }, quantity: 2 }],
  };
  const masked = {
    customer_name: M,
    ship_to: { line1: M, country: 'US' },
    mobile: M,
    initials: M,
    passenger: { id: M, age: M },
    seats: { [M]: true },
    line_items: typed.line_items,
  };

  it('is masked unless it is known to be harmless, in arguments and on the wire', () => {
    const event = (args: object) => ({
      arguments: args,
      exchanges: [
        { transport: 'rest', request: { body: JSON.stringify(args) } },
        { transport: 'mcp', request: { body: JSON.stringify({ id: 1, params: { name: 'ship', arguments: args } }) } },
      ],
    });
    expect(shareAll([event(typed)])).toMatchObject([event(masked)]);
  });

  it('is masked under any unknown name', () => {
    const property = fc.property(fc.stringMatching(/^x[a-z_]{1,12}$/), fc.string({ minLength: 1 }), (name, noise) => {
      expect(JSON.stringify(shareAll([{ arguments: { a: [{ [name]: `${noise} Qx7private` }] } }]))).not.toContain(
        'Qx7',
      );
    });
    fc.assert(property, { seed: 1 });
  });

  it.each([
    ['For ZOË STRASSBERG.', `For ${M}.`],
    ['STRASSBERG, zoe', `${M}, ${M}`],
    ['14 LARKSPUR LN', `14 ${M} LN`],
    ['We will text +1 (415) 555 0142.', `We will text ${M}.`],
    ['/track?to=14+Larkspur+Lane', `/track?to=${M}`],
    [
      { initials: 'zs', age: 41, amount: 41, tel: 4155550142 },
      { initials: M, age: M, amount: 41, tel: M },
    ],
  ])('is masked where the store says %j', (said, shown) => {
    expect(share(said, typed)).toEqual(shown);
  });

  it('is shown in the fields that the owner ticks, echoes included', () => {
    const shown = ['customer_name', 'passenger.age'];
    expect(shareAll([{ arguments: { checkout: typed } }], shown)[0].arguments).toEqual({
      checkout: { ...masked, customer_name: typed.customer_name, passenger: { id: M, age: 41 } },
    });
    const said = { customer: { name: 'ZOË STRAßBERG' }, note: 'Zoë Straßberg, 14 Larkspur Lane' };
    expect(share(said, typed, shown)).toEqual({ ...said, note: `Zoë Straßberg, ${M}` });
  });

  it('is masked in a script without spaces', () => {
    expect(share('田中様、ありがとう', { sei: '田中' })).toBe(`${M}様、ありがとう`);
  });

  it('does not cost an event its terms', () => {
    const said = { status: 'live', messages: [{ type: 'warning', content: 'Hi LIVE' }] };
    expect(share(said, { nickname: 'live' })).toEqual({ ...said, messages: [{ type: 'warning', content: `Hi ${M}` }] });
  });
});

describe("an agent's task", () => {
  const catalog = { payload: { products: [{ title: 'Red Rose Bouquet' }, { title: 'White Lily' }] } };
  const shareTask = (text: string, said = '', shown: string[] = []) =>
    shareAll([{ type: 'run_message', text }, { type: 'run_turn', text: said }, catalog], shown).map(({ text }) => text);

  it.each([
    ['Find 2 red roses and go to checkout.', 'Find 2 red roses and go to checkout.'],
    ['Buy red roses for lily rose, 4 elm street', `Buy red roses for ${M}`],
    ['Lily wants roses', M],
    ['Buy roses, test@example.com', `Buy roses, ${M}`],
  ])('shows of %j only what is ordinary or sold', (task, shown) => {
    expect(shareTask(task)[0]).toBe(shown);
  });

  it('is masked where a model repeats it, unless it is ticked', () => {
    const task = 'Buy roses for Lily Rose, 415 555 0142, at 14 larkspur lane';
    const said = 'Red roses go to LILY ROSE (4155550142) on Larkspur.';
    expect(shareTask(task, said)[1]).toMatch(/^Red roses go to \[masked\] \(?\[masked\]\) on \[masked\]\.$/);
    expect(shareTask(task, 'On Larkspur.', ['task']).slice(0, 2)).toEqual([task, 'On Larkspur.']);
  });
});
