import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { callTool } from '../../../workers/core/inspect/call.ts';
import { connect, openClient } from '../../../workers/core/inspect/connect.ts';
import { defaultTask } from '../../../workers/core/shopper/default-task.ts';
import { finish } from '../../../workers/core/shopper/ending.ts';
import { fillArguments } from '../../../workers/core/shopper/fill.ts';
import { nextMove } from '../../../workers/core/shopper/shopper.ts';
import { readTask } from '../../../workers/core/shopper/task.ts';
import { fetchTools } from '../../../workers/core/transports/tool-list.ts';
import { operationFor } from '../../../workers/core/ucp/operations.ts';
import { readResource } from '../../../workers/core/ucp/resource.ts';
import { testContext } from '../../support/environment.ts';

const FRIDAY = Date.parse('2026-12-25T12:00:00Z');

async function enter(domain: string) {
  const requestContext = testContext();
  const { connection } = await connect(await openClient({ domain }, requestContext));
  return { requestContext, storeInfo: { ...connection.store, tools: (await fetchTools(connection, 'mcp')).tools } };
}

async function walk(domain: string, transport: string, task, keepTool = (_name: string) => true) {
  const { requestContext, storeInfo } = await enter(domain);
  storeInfo.tools = storeInfo.tools.filter(({ name }) => keepTool(name));
  const [calls, replies, problems] = [[], [], []];
  for (;;) {
    const move = nextMove(task, storeInfo, replies);
    if ('ending' in move) return { ...move, calls, problems, tools: calls.map(({ tool }) => tool) };
    const over = operationFor(move.tool) ? transport : 'mcp';
    const reply = await callTool(
      { domain, transport: over, tool: move.tool, arguments: move.arguments },
      requestContext,
    );
    calls.push(move);
    replies.push({ ok: reply.ok, payload: reply.payload });
    problems.push(...reply.problems);
  }
}

const task = (text: string) => readTask(text, Date.now());

describe.each(['mcp', 'rest'])('over %s', (transport) => {
  test('it buys flowers in seven calls, each of which fits its schema', async () => {
    const { ending, tools, problems, say } = await walk('flower-shop.local', transport, task('Buy some red roses'));
    expect(tools).toEqual([
      'search_catalog',
      'get_product',
      'create_cart',
      'create_checkout',
      'update_checkout',
      'update_checkout',
      'complete_checkout',
    ]);
    expect(problems).toEqual([]);
    expect(ending).toBe('ordered');
    expect(say).toMatch(/The total is \$\d/);
  });

  test('it finds something by itself, and stops at ready to pay', async () => {
    const { ending, tools, url } = await walk('flower-shop.local', transport, defaultTask({}, Date.now()));
    expect(ending).toBe('ready');
    expect(url).toMatch(/^http/);
    expect(tools).not.toContain('complete_checkout');
  });

  test('it books a room, and repeats the disclosure', async () => {
    const { ending, problems, say } = await walk('hotel.local', transport, task('Book a room for two nights'));
    expect(problems).toEqual([]);
    expect(ending).toBe('ordered');
    expect(say).toMatch(/tax/i);
  });
});

test('with no catalog or cart it starts from an item id, and asks for one otherwise', async () => {
  const checkoutOnly = (name: string) => name.endsWith('_checkout');
  const named = await walk('flower-shop.local', 'mcp', task('Take item sunflowers-classic to checkout'), checkoutOnly);
  expect([named.ending, named.tools[0]]).toEqual(['ready', 'create_checkout']);
  expect(await walk('flower-shop.local', 'mcp', task('Buy roses'), checkoutOnly)).toMatchObject({
    ending: 'no_item',
    calls: [],
  });
});

test.each([
  ['flower-shop.local', 'Buy a xylophone', 'no_item', /nothing on sale for “xylophone”/],
  ['flower-shop.local', 'Buy item blue-hydrangeas-standard', 'no_item', /out_of_stock/],
  ['internal-error.flower-shop.local', 'Buy roses', 'stuck', /The search failed/],
])('at %s, "%s" ends as %s', async (domain, text, ending, words) => {
  expect(await walk(domain, 'mcp', task(text))).toMatchObject({ ending, say: expect.stringMatching(words) });
});

test('a declined payment is reported, and not tried again', async () => {
  const instruments = [
    { id: 'card', handler_id: 'test_card', type: 'card', credential: { type: 'token', token: 'tok_decline' } },
  ];
  const { ending, say, tools } = await walk('flower-shop.local', 'mcp', {
    ...task('Buy roses'),
    payment: { instruments },
  });
  expect([ending, tools.filter((tool) => tool === 'complete_checkout').length]).toEqual(['stuck', 1]);
  expect(say).toContain('payment_failed');
});

test('whatever a store answers, the journey ends soon and pays at most once, and only when told to', async () => {
  const stores = [(await enter('flower-shop.local')).storeInfo, (await enter('hotel.local')).storeInfo];
  const status = fc.constantFrom(
    'incomplete',
    'ready_for_complete',
    'complete_in_progress',
    'requires_escalation',
    'completed',
  );
  const products = [{ id: 'p', variants: [{ id: 'v' }] }];
  const properties = [{ id: 'h', stays: [{ id: 's' }] }];
  const plausible = fc.record({
    id: fc.constant('x'),
    status,
    products: fc.constant(products),
    properties: fc.constant(properties),
    fulfillment: fc.jsonValue(),
  });
  const replies = fc.array(
    fc.record({
      ok: fc.constantFrom(true, true, true, false),
      payload: fc.oneof(plausible, plausible, fc.jsonValue({ maxDepth: 3 })),
    }),
    { minLength: 30, maxLength: 30 },
  );
  const property = fc.property(fc.constantFrom(...stores), fc.boolean(), replies, (storeInfo, order, answers) => {
    const task = defaultTask({ order }, FRIDAY);
    const moves = answers.map((_, count) => nextMove(task, storeInfo, answers.slice(0, count)));
    expect(moves.at(-1)).toHaveProperty('ending');
    expect(moves.filter(({ tool }) => tool?.startsWith('complete_')).length).toBeLessThanOrEqual(order ? 1 : 0);
  });
  await fc.assert(property, { seed: 1, numRuns: 150 });
});

test.each([
  [
    'Buy two bouquets of red roses',
    { queries: ['bouquets red roses', 'roses', 'red', 'bouquets'], quantity: 2, order: true },
  ],
  ['Find tulips under $40, but don’t buy them', { queries: ['tulips'], order: false }],
  ['Get lilies and stop before paying', { queries: ['lilies'], order: false }],
  ['Order item id: gid://shop/Variant/12.', { itemId: 'gid://shop/Variant/12' }],
  ['Find an item for my mother', { itemId: undefined }],
  ['Book 3 nights from 2027-03-01', { stay: { start_date: '2027-03-01', end_date: '2027-03-04' }, quantity: 1 }],
  ['Book a room', { stay: { start_date: '2027-01-26', end_date: '2027-01-28' } }],
])('the task "%s" is read', (text, expected) => {
  expect(readTask(text, FRIDAY)).toMatchObject(expected);
});

test("a tool outside the protocol is filled in by its fields' names", () => {
  const line = (id: string) => ({
    type: 'array',
    items: { properties: { [id]: { type: 'string' }, quantity: { type: 'integer' } } },
  });
  const schema = {
    properties: { cart_id: { type: 'string' }, add_items: line('product_variant_id'), update_items: line('id') },
  };
  expect(fillArguments(schema, { itemId: 7, quantity: 2 })).toEqual({
    add_items: [{ product_variant_id: '7', quantity: 2 }],
  });
});

test.each([
  [{ subtotal: 1000, discount: -100, tax: 50, total: 950 }, true],
  [{ subtotal: 1000, discount: 100, total: 900 }, true],
  [{ total: 900 }, true],
  [{ subtotal: 1000, tax: 50, total: 1150 }, false],
])('it pays unattended only when the totals add up: %j', async (totals, pays) => {
  const { storeInfo } = await enter('flower-shop.local');
  const ready = readResource({ id: 'a', status: 'ready_for_complete', totals });
  const { value } = finish(task('Buy roses'), storeInfo, 'checkout', 'shipping', ready).next();
  expect(value).toMatchObject(
    pays ? { tool: 'complete_checkout' } : { ending: 'ready', say: expect.stringContaining('do not add up') },
  );
});
