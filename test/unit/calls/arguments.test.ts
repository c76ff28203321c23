import { afterAll, describe, expect, test } from 'vitest';
import type { CallInput } from '../../../workers/contract/call.ts';
import { CHECKOUT, errorText, rpcResult, startScriptedStore } from '../../support/scripted-store.ts';

const store = await startScriptedStore();
afterAll(store.close);

const PROFILE = 'https://cartwright.example.com/profiles/2026-08-25.json';
const META = { 'ucp-agent': { profile: PROFILE } };
const FRANCE = { buyer_context: { address_country: 'FR', currency: 'EUR' } };

async function sentTo(
  name: string,
  inputSchema: object,
  args: CallInput['arguments'],
  more: Partial<CallInput> = FRANCE,
) {
  await store.play({ tools: [{ name, inputSchema }] }).call(name, args, more);
  return store.rpc().at(-1)?.json.params.arguments;
}

describe('over MCP', () => {
  test("a search gets our profile and the buyer's context, under what was typed", async () => {
    const sent = await sentTo(
      'search_catalog',
      { properties: { catalog: {} } },
      { catalog: { context: { currency: 'USD' } } },
    );
    expect(sent).toEqual({ meta: META, catalog: { context: { currency: 'USD', address_country: 'FR' } } });
  });

  test('the request wins over the stored context, field by field', async () => {
    const shop = store.play();
    shop.requestContext.buyerContext = async () => ({ currency: 'USD', language: 'fr', postal_code: '' });
    await shop.call('search_catalog', { catalog: {} }, FRANCE);
    expect(store.rpc()[0]?.json.params.arguments.catalog.context).toEqual({ ...FRANCE.buyer_context, language: 'fr' });
  });

  test.each([
    ['an object', { properties: { context: { type: 'object' } } }, { context: FRANCE.buyer_context }],
    [
      'an optional reference to one',
      {
        properties: { context: { anyOf: [{ $ref: '#/$defs/C' }, { type: 'null' }] } },
        $defs: { C: { type: 'object' } },
      },
      { context: FRANCE.buyer_context },
    ],
    ['a string', { properties: { context: { type: 'string' } } }, {}],
    ['undeclared', { properties: {} }, {}],
  ])('a top-level context that is %s', async (_name, schema, sent) => {
    expect(await sentTo('search_shop_catalog', schema, {})).toEqual(sent);
  });

  test('nothing is added to a raw call, a namesake or a closed schema', async () => {
    const search = { catalog: { query: 'a' } };
    expect(await sentTo('search_catalog', { properties: { meta: {} } }, search, { ...FRANCE, raw: true })).toEqual(
      search,
    );
    expect(await sentTo('get_cart', { properties: { cart_id: {} } }, { cart_id: 'a' })).toEqual({ cart_id: 'a' });
    const closed = { additionalProperties: false, properties: { catalog: { additionalProperties: false } } };
    expect(await sentTo('search_catalog', closed, search)).toEqual(search);
  });

  test("the caller's own profile and key stay", async () => {
    const meta = { 'ucp-agent': { profile: 'https://mine.example.com/p' }, 'idempotency-key': 'mine' };
    expect(await sentTo('cancel_cart', {}, { meta, id: 'a' })).toEqual({ meta, id: 'a' });
    expect(store.rpc()[0]?.headers['ucp-agent']).toBe('profile="https://mine.example.com/p"');
  });
});

describe('over REST', () => {
  const rest = { transport: 'rest', allow_purchase: true, ...FRANCE } as const;
  const card = { id: 'card', handler_id: 'h' };

  test.each([
    [
      '2026-08-25',
      'search_catalog',
      { catalog: { query: 'a' } },
      'POST /catalog/search',
      { query: 'a', context: FRANCE.buyer_context },
    ],
    [
      '2026-08-25',
      'search_shop_catalog',
      { query: 'a', limit: 2 },
      'POST /catalog/search',
      { query: 'a', pagination: { limit: 2 }, context: FRANCE.buyer_context },
    ],
    ['2026-08-25', 'get_product_details', { product_id: 'p' }, 'POST /catalog/product', { id: 'p' }],
    ['2026-08-25', 'get_cart', { id: 'gid://a/b?key=c' }, 'GET /carts/gid%3A%2F%2Fa%2Fb%3Fkey%3Dc', undefined],
    ['2026-08-25', 'update_cart', { id: 'c', cart: {} }, 'PUT /carts/c', {}],
    ['2026-04-08', 'update_cart', { id: 'c', cart: {} }, 'PUT /carts/c', { id: 'c' }],
    ['2026-01-23', 'update_checkout', { id: 'c', checkout: {} }, 'PUT /checkout-sessions/c', { id: 'c' }],
    [
      '2026-01-11',
      'complete_checkout',
      { id: 'c', checkout: { payment: { instruments: [card] } } },
      'POST /checkout-sessions/c/complete',
      { payment_data: card, risk_signals: {} },
    ],
  ])('%s %s', async (version, tool, args, route, body) => {
    await store.play({ version, restPath: '/api/?shop=1' }).call(tool, args, rest);
    const [sent] = store.rest();
    expect([`${sent?.method} ${sent?.url}`, sent?.json]).toEqual([`${route.replace(' ', ' /api')}?shop=1`, body]);
    expect(sent?.headers).toMatchObject({
      'ucp-agent': expect.stringContaining(version),
      'request-id': expect.any(String),
    });
    expect('idempotency-key' in (sent?.headers ?? {})).toBe(/^(update|complete)/.test(tool));
  });

  test.each([undefined, '', '..'])('the id %j is not sent as a path', async (id) => {
    const reply = await store.play().call('cancel_cart', { id }, rest);
    expect([reply.failure?.code, store.rest()]).toEqual(['invalid_arguments', []]);
  });
});

describe('problems', () => {
  const line = { checkout: { line_items: [{ item: { id: 'v_1' }, quantity: 1 }] } };
  const kept = { ...CHECKOUT, line_items: line.checkout.line_items };
  const saying = (code: string, content: string) => ({ ...CHECKOUT, messages: [{ type: 'error', code, content }] });

  test.each([
    ['a sound checkout', kept, []],
    ['no stock', saying('out_of_stock', 'Sold out'), []],
    ['an unknown variant', saying('invalid', 'The merchandise with id v_1 does not exist.'), ['variant_mismatch']],
    ['a line dropped in silence', CHECKOUT, ['variant_mismatch']],
    [
      'an unknown discount code',
      { ...kept, messages: [{ type: 'warning', code: 'discount_code_invalid', content: 'Unknown code' }] },
      [],
    ],
    ['nowhere to continue', { ...kept, continue_url: undefined }, ['missing_checkout_url']],
    ['a finished checkout', { ...kept, status: 'completed', continue_url: undefined }, []],
  ])('%s', async (_name, structuredContent, expected) => {
    const reply = await store.play({ call: (r) => rpcResult(r, { structuredContent }) }).call('create_checkout', line);
    expect([reply.ok, reply.problems.map(({ code }) => code)]).toEqual([true, expected]);
  });

  test.each([
    ['dropped', kept, ['pickup_dropped']],
    ['taken for no method', { ...kept, messages: [{ code: 'missing', path: '$.fulfillment' }] }, ['pickup_dropped']],
    ['refused', { ...kept, messages: [{ code: 'invalid', content: 'We offer no pickup.' }] }, []],
    ['kept', { ...kept, fulfillment: { methods: [{ type: 'pickup' }] } }, []],
  ])('a pickup method that is %s', async (_name, structuredContent, expected) => {
    const checkout = { ...line.checkout, fulfillment: { methods: [{ type: 'pickup' }] } };
    const playing = store.play({ call: (r) => rpcResult(r, { structuredContent }) });
    expect((await playing.call('create_checkout', { checkout })).problems.map(({ code }) => code)).toEqual(expected);
  });

  test('an unknown variant told in prose', async () => {
    const reply = await store
      .play({ call: (r) => errorText(r, 'Variant v_1 not found') })
      .call('create_checkout', line);
    expect(reply.problems).toMatchObject([{ code: 'variant_mismatch' }]);
  });

  test('arguments that do not fit are named, and still sent as typed', async () => {
    const tools = [
      {
        name: 'count',
        annotations: { readOnlyHint: true },
        inputSchema: { properties: { limit: { type: 'integer' } } },
      },
    ];
    const reply = await store.play({ tools }).call('count', { limit: 'ten' });
    expect(reply.problems).toMatchObject([{ code: 'invalid_arguments', message: expect.stringContaining('$.limit') }]);
    expect(store.rpc()[0]?.json.params.arguments).toEqual({ limit: 'ten' });
  });
});
