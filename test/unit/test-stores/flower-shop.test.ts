import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { products } from '../../../workers/test-stores/flower-shop/products.ts';
import {
  ADDRESS,
  codesIn,
  type Loose,
  lines,
  paymentWith,
  readyCheckout,
  storeClient,
} from '../../support/store-client.ts';

const idsOf = (items: Loose[]) => items.map(({ id }) => id);
const amountsOf = ({ totals }: Loose) => Object.fromEntries(totals.map(({ type, amount }: Loose) => [type, amount]));

describe('the catalog', () => {
  const { call, send } = storeClient();
  const search = (catalog: object) => call('search_catalog', { catalog });

  it('ranks by words, and filters by category and price', async () => {
    expect((await search({ query: 'some red roses' })).products[0].id).toBe('red-roses');
    expect(idsOf((await search({ query: 'rose', filters: { categories: ['plants'] } })).products)).toEqual([
      'miniature-rose-bush',
    ]);
    expect(idsOf((await search({ filters: { price: { max: 1400 } } })).products)).toEqual([
      'single-rose',
      'eucalyptus',
    ]);
    expect((await search({ query: 'bicycle' })).products).toEqual([]);
  });

  it('pages through every product once, and clamps a large limit', async () => {
    const seen: string[] = [];
    let cursor: string | undefined;
    do {
      const page = await search({ query: '*', pagination: { limit: 7, cursor } });
      seen.push(...idsOf(page.products));
      cursor = page.pagination.cursor;
    } while (cursor);
    expect(seen).toEqual(idsOf(products));
    expect((await search({ query: '*', pagination: { limit: 5000 } })).products).toHaveLength(20);
  });

  it.each([{}, { query: 'rose', pagination: { cursor: 'made-up' } }, { query: 7 }])(
    'refuses the search %j',
    async (catalog) => {
      expect(await send('search_catalog', { catalog })).toMatchObject({ rpcCode: -32602 });
      expect(await send('search_catalog', { catalog }, { transport: 'rest' })).toMatchObject({ status: 400 });
    },
  );

  it('prices in euros for a buyer there, and says when it cannot use a currency', async () => {
    const inEuros = await search({ query: 'sunflowers', context: { address_country: 'FR' } });
    expect(inEuros.products[0].variants[0].price).toEqual({ amount: 2880, currency: 'EUR' });
    expect(codesIn(await search({ query: 'rose', context: { currency: 'JPY' } }))).toEqual(['currency_unavailable']);
  });

  it('looks up product ids, variant ids and SKUs, naming each product once', async () => {
    const found = await call('lookup_catalog', {
      catalog: { ids: ['sunflowers', 'sunflowers-deluxe', 'FS-106-2', '__proto__'] },
    });
    expect(idsOf(found.products)).toEqual(['sunflowers']);
    expect(found.products[0].variants.map(({ inputs }: Loose) => idsOf(inputs))).toEqual([
      ['sunflowers'],
      ['sunflowers-deluxe', 'FS-106-2'],
    ]);
  });

  it('puts the variant asked for first, and narrows by the choices that exist', async () => {
    const byVariant = (await call('get_product', { catalog: { id: 'pink-garden-roses-24-stems' } })).product;
    expect(byVariant.variants[0]).toMatchObject({
      id: 'pink-garden-roses-24-stems',
      availability: { available: false },
    });
    expect(byVariant.options[0].values.map(({ available }: Loose) => available)).toEqual([true, false]);
    const selected = [
      { name: 'Wrap', label: 'Vase' },
      { name: 'Size', label: '99 stems' },
    ];
    const narrowed = (await call('get_product', { catalog: { id: 'red-roses', selected } })).product;
    expect(narrowed.selected).toEqual([selected[0]]);
    expect(idsOf(narrowed.variants)).toEqual(['red-roses-12-stems-vase', 'red-roses-24-stems-vase']);
  });

  it('answers the older tools', async () => {
    expect((await call('search_shop_catalog', { query: 'rose', limit: 2 })).products).toHaveLength(2);
    expect((await call('get_product_details', { product_id: 'peonies' })).product.title).toBe('Peonies');
  });
});

describe.each(['mcp', 'rest'] as const)('buying over %s', (transport) => {
  it('goes from a cart to an order, declined and then approved', async () => {
    const { call, send } = storeClient({ transport });
    const cart = await call('create_cart', {
      cart: { line_items: lines('sunflowers-classic', 2), discounts: { codes: ['welcome10'] } },
    });
    const converting = { checkout: { cart_id: cart.id, line_items: lines('monstera-glazed') } };
    const { id, line_items, discounts, messages } = await call('create_checkout', converting);
    expect(line_items).toEqual(cart.line_items);
    expect(messages.map(({ path }: Loose) => path)).toEqual(['$.buyer.email', '$.fulfillment']);
    expect((await call('create_checkout', converting)).id).toBe(id);

    const ready = await call('update_checkout', { id, checkout: { ...readyCheckout(line_items), discounts } });
    expect(ready.status).toBe('ready_for_complete');
    expect(amountsOf(ready)).toEqual({ subtotal: 6400, discount: -640, fulfillment: 599, tax: 461, total: 6820 });

    for (const tokens of [['tok_decline'], ['tok_visa', 'tok_visa'], ['tok_other'], []]) {
      const refused = await call('complete_checkout', { id, checkout: paymentWith(...tokens) });
      expect([codesIn(refused), refused.order]).toEqual([['payment_failed'], undefined]);
    }
    const done = await call('complete_checkout', { id, checkout: paymentWith('tok_visa') });
    expect([done.status, done.continue_url]).toEqual(['completed', undefined]);
    expect(JSON.stringify(done)).not.toContain('tok_');
    expect(await call('complete_checkout', { id, checkout: paymentWith('tok_visa') })).toEqual(done);
    expect(codesIn(await call('update_checkout', { id, checkout: readyCheckout() }))).toEqual(['checkout_closed']);
    expect(codesIn(await call('get_cart', { id: cart.id }))).toEqual(['not_found']);

    expect((await call('get_order', { id: done.order.id })).totals).toEqual(ready.totals);
    const named = await send('get_order', { id: done.order.id }, { profile: 'https://platform.example/profile.json' });
    expect(named.payload.code).toBe('signature_missing');
    const theirs = await send('create_checkout', { checkout: readyCheckout() }, { profile: 'https://other.example/p' });
    const paying = { id: theirs.payload.id, checkout: paymentWith('tok_visa') };
    const { order } = (await send('complete_checkout', paying, { profile: 'https://other.example/p' })).payload;
    expect(codesIn(await call('get_order', { id: order.id }))).toEqual(['unauthorized']);
  });
});

describe('carts and checkouts', () => {
  it('replaces the whole state on update', async () => {
    const { call } = storeClient();
    const { id } = await call('create_checkout', {
      checkout: { ...readyCheckout(), discounts: { codes: ['BLOOM5'] } },
    });
    const bare = await call('update_checkout', { id, checkout: { line_items: lines('monstera-glazed') } });
    expect([bare.buyer, bare.fulfillment, bare.discounts.applied, bare.status]).toEqual([
      undefined,
      undefined,
      [],
      'incomplete',
    ]);
  });

  it('warns of each code that it refuses', async () => {
    const discounts = { codes: ['nothing', 'LASTSPRING', 'BLOOM5', 'WELCOME10', 'welcome10'] };
    const cart = await storeClient().call('create_cart', { cart: { line_items: lines('single-rose-red'), discounts } });
    expect(codesIn(cart).map((code) => code.replace('discount_code_', ''))).toEqual([
      'invalid',
      'expired',
      'user_ineligible',
      'already_applied',
    ]);
  });

  it.each([
    [{ destinations: [{ ...ADDRESS, address_country: 'AQ' }] }, 'address_undeliverable'],
    [{ destinations: [{ ...ADDRESS, postal_code: ' ' }] }, 'missing'],
    [{ destinations: [ADDRESS], selected_destination_id: 'elsewhere' }, 'invalid'],
    [{ destinations: [ADDRESS], groups: [{ selected_option_id: 'teleport' }] }, 'invalid'],
    [{ destinations: [ADDRESS], groups: [{ selected_option_id: null }] }, 'missing'],
    [{ type: 'pickup' }, 'missing'],
    [{ type: 'pickup', selected_destination_id: 'elsewhere' }, 'invalid'],
  ])('says what is wrong with the method %j', async (method, code) => {
    const checkout = { ...readyCheckout(), fulfillment: { methods: [method] } };
    expect(codesIn(await storeClient().call('create_checkout', { checkout }))).toEqual([code]);
  });

  it('sells for pickup, with no charge for delivery', async () => {
    const { call } = storeClient();
    const methods = [{ type: 'pickup', selected_destination_id: 'shop_station' }];
    const { id, totals } = await call('create_checkout', {
      checkout: { ...readyCheckout(), fulfillment: { methods } },
    });
    expect(totals).toContainEqual(expect.objectContaining({ type: 'fulfillment', amount: 0 }));
    expect(await call('complete_checkout', { id, checkout: paymentWith('tok_visa') })).toMatchObject({
      status: 'completed',
      fulfillment: { methods },
    });
  });

  it('hands a large order over to the buyer, and will not complete it', async () => {
    const { call } = storeClient();
    const { id } = await call('create_checkout', { checkout: readyCheckout(lines('sunflowers-classic', 50)) });
    const held = await call('complete_checkout', { id, checkout: paymentWith('tok_visa') });
    expect(held).toMatchObject({
      status: 'requires_escalation',
      continue_url: `https://flower-shop.local/checkout/${id}`,
    });
  });

  it('sells the last of something once, and restocks the next day', async () => {
    let now = Date.parse('2027-01-01T12:00:00Z');
    const { call } = storeClient({ now: () => now });
    const checkout = readyCheckout(lines('peonies-standard', 3));
    const [first, second] = [await call('create_checkout', { checkout }), await call('create_checkout', { checkout })];
    const paid = await Promise.all(
      [first, second].map(({ id }) => call('complete_checkout', { id, checkout: paymentWith('tok_visa') })),
    );
    expect(paid.map(({ status }) => status).sort()).toEqual(['completed', 'incomplete']);
    expect(await call('create_checkout', { checkout })).toMatchObject({
      ucp: { status: 'error' },
      messages: [{ code: 'out_of_stock' }],
    });
    now += 86_400_000;
    expect((await call('create_checkout', { checkout })).status).toBe('ready_for_complete');
  });

  it('lets carts and checkouts expire', async () => {
    let now = Date.now();
    const { call } = storeClient({ now: () => now });
    const cart = await call('create_cart', { cart: { line_items: lines() } });
    const { id, expires_at } = await call('create_checkout', { checkout: readyCheckout() });
    now = Date.parse(expires_at);
    expect((await call('get_checkout', { id })).status).toBe('canceled');
    expect(codesIn(await call('complete_checkout', { id, checkout: paymentWith('tok_visa') }))).toEqual([
      'checkout_closed',
    ]);
    now = Date.parse(cart.expires_at);
    expect(codesIn(await call('get_cart', { id: cart.id }))).toEqual(['not_found']);
  });

  it('keeps line ids apart and totals adding up, whatever the basket', async () => {
    const { call } = storeClient();
    const line = fc.record({
      id: fc.constantFrom(undefined, 'li_1', 'li_2', 'other'),
      item: fc.record({
        id: fc.constantFrom(...idsOf(products.flatMap(({ variants }) => variants.filter(({ stock }) => stock > 0)))),
      }),
      quantity: fc.integer({ min: 1, max: 40 }),
    });
    const codes = fc.shuffledSubarray(['WELCOME10', 'BLOOM5', 'LASTSPRING']);
    const { id } = await call('create_checkout', { checkout: readyCheckout() });
    const property = fc.asyncProperty(
      fc.array(line, { minLength: 1, maxLength: 6 }),
      codes,
      fc.constantFrom('USD', 'EUR'),
      async (items, codes, currency) => {
        const view = await call('update_checkout', {
          id,
          checkout: { ...readyCheckout(items), discounts: { codes }, context: { currency } },
        });
        const amounts: number[] = view.totals.map(({ amount }: Loose) => amount);
        expect(amounts.every(Number.isInteger)).toBe(true);
        expect(amounts.slice(0, -1).reduce((a, b) => a + b)).toBe(amounts.at(-1));
        expect(new Set(idsOf(view.line_items)).size).toBe(items.length);
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 60 });
  });
});
