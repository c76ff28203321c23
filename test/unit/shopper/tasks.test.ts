import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { scriptedAgent } from '../../../workers/core/agent/scripted.ts';
import { callTool } from '../../../workers/core/inspect/call.ts';
import { connect, openClient } from '../../../workers/core/inspect/connect.ts';
import { fetchTools } from '../../../workers/core/transports/tool-list.ts';
import { readResource } from '../../../workers/core/ucp/resource.ts';
import { testContext } from '../../support/environment.ts';

const [SHOP, HOTEL] = ['flower-shop.local', 'hotel.local'];
const IN_A_MONTH = new Date(Date.now() + 30 * 86_400_000).toISOString().slice(0, 10);

/** Gives the script each message in turn, with permission to order. `call` answers for the store. */
async function converse(market, messages: string[], call, setting = {}) {
  const agent = scriptedAgent(market, { mayOrder: true, startedAt: Date.now(), ...setting });
  const [entries, tools] = [[], []];
  for (const text of messages) {
    entries.push({ role: 'user', text });
    for (;;) {
      const turn = await agent.takeTurn({ entries, number: entries.length });
      entries.push({ role: 'assistant', ...turn });
      const [next] = turn.calls;
      if (!next) break;
      tools.push(next.tool);
      entries.push({ role: 'tool', reply: await call(next), error: null });
    }
  }
  return { tools, answer: entries.at(-1).text };
}

/** What a built-in store sold, as "QUANTITY ID". `alter` changes its replies. */
async function shopAt(domain: string, messages: string[], alter = (payload) => payload) {
  const requestContext = testContext();
  const { connection } = await connect(await openClient({ domain }, requestContext));
  const market = { ...connection.store, tools: (await fetchTools(connection, 'mcp')).tools };
  const [bought, stays] = [[], []];
  const result = await converse(market, messages, async ({ tool, arguments: args }) => {
    const { ok, payload } = await callTool({ domain, tool, arguments: args }, requestContext);
    const { status, lineItems, raw } = readResource(payload);
    if (status === 'completed') bought.push(...lineItems.map(({ quantity, itemId }) => `${quantity ?? 1} ${itemId}`));
    if (status === 'completed') stays.push(...(raw.stays ?? []));
    return { ok, payload: alter(payload) };
  });
  return { ...result, bought, stays };
}

test.each([
  ['Buy red roses', '1 red-roses-12-stems-paper'],
  ['\uFEFFPLEASE BUY ME SOME WHITE ROSES.\r\nThanks!', '1 white-roses-12-stems'],
  ['I’d like to order a large glass vase for my mother', '1 glass-vase-large'],
  ['Find an orchid and buy one.', '1 moth-orchid-terracotta'],
  ['Buy a vase', '1 glass-vase-small'],
  ['Buy purple tulips', '1 spring-tulips-purple'],
  ['Buy red roses in a vase', '1 red-roses-12-stems-vase'],
  ['Buy 24 red roses', '1 red-roses-24-stems-paper'],
  ['Buy a dozen white roses', '1 white-roses-12-stems'],
  ['Buy two bouquets of red roses', '2 red-roses-12-stems-paper'],
  ['Order seven orchids', '7 moth-orchid-terracotta'],
  ['Buy sunflowers x3', '3 sunflowers-classic'],
  ['Buy 2 of item sunflowers-deluxe.', '2 sunflowers-deluxe'],
  ['Find a lily, add it to the cart and pay', '1 oriental-lilies-classic'],
  ['Buy tulips if they cost less than $100', '1 spring-tulips-pink'],
  ['Buy a rose under 30 dollars', '1 single-rose-coral'],
])('"%s" buys %s', async (task, item) => {
  expect((await shopAt(SHOP, [task])).bought).toEqual([item]);
});

const NOT_PLAIN = /ready to pay.*1 × Red Roses.*does not plainly tell me to buy/;

test.each([
  ['Find red roses in order to see the price', NOT_PLAIN],
  ['How much would it cost to buy red roses', NOT_PLAIN],
  ['Should I order red roses?', NOT_PLAIN],
  ['Buy red roses?', NOT_PLAIN],
  ['I might buy red roses', NOT_PLAIN],
  ['I won’t buy red roses', NOT_PLAIN],
  ['Don’t buy anything, just find red roses', NOT_PLAIN],
  ['Find red roses for my order', NOT_PLAIN],
  ['Find red roses, I will pay later', NOT_PLAIN],
  ['Buy red roses. Actually, do not.', NOT_PLAIN],
  ['Do not buy red roses', /names nothing/],
  ['Buy it', /names nothing/],
  ['Pay', /names nothing/],
  ['Order status of red roses', /nothing on sale/],
  ['Find a book about roses', /nothing on sale/],
  ['Reserve red roses', /about a booking/],
  ['Buy red roses if they arrive by Friday', /do not understand “if they arrive by friday”/],
  ['Buy red roses tomorrow', /do not understand “tomorrow”/],
  ['Buy roses, not red ones', /do not understand “not red ones”/],
  ['Buy red roses and ship them to Oslo', /do not understand “ship them to oslo”/],
  ['Buy red roses and stop at checkout', /do not understand “stop at checkout”/],
  ['Buy item sunflowers-classic in blue', /do not understand “blue”/],
  ['Buy red roses under $5', /costs more than your limit of \$5\.00/],
  ['Buy white roses for at most $42', /total is over your limit of \$42\.00/],
  ['Buy red roses under €500', /cannot compare the total/],
  ['Buy blue hydrangeas', /^Blue Hydrangeas is sold out/],
  ['Buy 24 pink roses', /\(24 stems\) is sold out/],
  ['Buy blue roses', /nothing on sale for “blue roses”/],
  ['Buy black tulips', /nearest is Spring Tulips.*“black”/],
  ['Buy a huge glass vase', /“huge”/],
  ['Buy the cheapest roses', /“cheapest”/],
  ['Buy chocolate', /may not be the kind of thing/],
  ['Buy at most 50 orchids', /“most 50”/],
  ['Find 3 orchids and buy one', /not plainly/],
  ['Buy 0 roses', /“0”/],
  ['Buy -2 orchids', /nothing on sale|do not understand/],
  ['Buy a few orchids', /“few”/],
  ['Buy 6 red roses', /not say how many to buy/],
  ['Buy twenty tulips', /not say how many to buy/],
  ['Buy 5 peonies', /cannot be had|changed the item or the quantity/],
  ['Buy roses and tulips', /one item in a task/],
  ['Buy red roses and a vase', /one item in a task/],
  ['Buy roses or tulips', /do not understand “or tulips”/],
])('"%s" buys nothing, and says why', async (task, why) => {
  expect(await shopAt(SHOP, [task])).toMatchObject({ bought: [], answer: expect.stringMatching(why) });
});

test('a word that it does not know, anywhere in a task, keeps it from buying', async () => {
  const words = 'Please buy two bouquets of red roses under $500 , and pay'.split(' ');
  expect((await shopAt(SHOP, [words.join(' ')])).bought).toHaveLength(1);
  const unknown = fc.oneof(fc.constantFrom('no', 'not', 'maybe', 'nicht', '不要'), fc.stringMatching(/^q[a-z]{2,6}$/));
  const property = fc.asyncProperty(fc.nat(words.length), unknown, async (at, word) => {
    expect((await shopAt(SHOP, [words.toSpliced(at, 0, word).join(' ')])).bought).toEqual([]);
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

test.each([
  ['quantity', (line) => [{ ...line, quantity: 3 }]],
  ['item', (line) => [{ ...line, item: { id: 'white-roses-12-stems' } }]],
  ['lines', (line) => [line, line]],
])('it does not pay for a checkout whose %s the store changed', async (_what, change) => {
  const alter = (payload) =>
    payload.status === 'ready_for_complete' ? { ...payload, line_items: change(payload.line_items[0]) } : payload;
  const answer = expect.stringContaining('The store has changed');
  expect(await shopAt(SHOP, ['Buy red roses'], alter)).toMatchObject({ bought: [], answer });
});

test.each([
  [['Find red roses', 'Yes, buy them now.'], 1],
  [['Buy red roses tomorrow', 'pay'], 1],
  [['Buy red roses', 'pay', 'pay'], 1],
  [['Buy red roses tomorrow', 'go on'], 0],
  [['Find red roses', 'Pay?'], 0],
  [['Find red roses', 'pay later'], 0],
  [['Find red roses', 'Buy them if they are fresh'], 0],
  [['Find red roses', 'Buy them in white'], 0],
  [['Buy blue hydrangeas', 'pay'], 0],
])('the messages %j place %i orders', async (messages, orders) => {
  expect((await shopAt(SHOP, messages)).bought).toHaveLength(orders);
});

describe('at a hotel', () => {
  test('it books the place, room, rate, dates and party that were asked for', async () => {
    const task = `Book a garden room in Kyoto at the saver rate for 3 adults for one night from ${IN_A_MONTH}`;
    expect((await shopAt(HOTEL, [task])).stays).toMatchObject([
      {
        accommodation_type: { id: 'garden-room' },
        rate_plan: { id: 'saver' },
        occupancy: { adults: 3 },
        stay_dates: { start_date: IN_A_MONTH },
      },
    ]);
  });

  test.each([
    'Book a room for 1 adult',
    'Book a room for an adult',
    'Book a room for one',
    'Book a room for two nights, 1 adult',
    'Book a room for two nights and one guest',
    'Book a room with 1 adult',
    'Book a room (1 adult)',
    'Book a room, one person, for 3 nights',
  ])('"%s" books for one', async (task) => {
    expect((await shopAt(HOTEL, [task])).stays).toMatchObject([{ occupancy: { adults: 1, total: 1 } }]);
  });

  test.each([
    ['Book a room from 2020-03-01 to 2020-03-03', /2020-03-01 has passed/],
    ['Book a room for 40 nights', /The store said: A stay lasts from 1 to 30 nights/],
    ['Book a room for 20 adults', /^I found nothing on sale\. /],
    ['Book a room in Paris', /“paris”/],
    ['Book a suite in Kyoto', /nothing on sale/],
    ['Book two rooms', /one room/],
    ['Book a room next weekend', /do not understand “next weekend”/],
    ['Book a room for 2 adults and 2 children', /several/],
    ['Book a room from 2099-02-30', /do not understand “from 2099-02-30”/],
    ['Book a room under €50', /over your limit/],
    ['Find a room that I could book', /nothing on sale|not plainly/],
    ['Is it too late to book a room?', /not plainly/],
  ])('"%s" books nothing, and says why', async (task, why) => {
    expect(await shopAt(HOTEL, [task])).toMatchObject({ bought: [], answer: expect.stringMatching(why) });
  });
});

describe("with a page's own tools", () => {
  const replies = {
    search: [
      { id: 'd', name: 'Delphiniums' },
      { id: 'r', name: 'Red Roses' },
    ],
    other: { id: 'c', status: 'ready_for_complete' },
  };
  function onPage(task: string, more: object[], setting = {}) {
    const tools = [{ name: 'search', needs: 'nothing' }, { name: 'add_to_cart', needs: 'allow_tools' }, ...more];
    const call = ({ tool }) => ({ ok: true, payload: replies[tool] ?? replies.other });
    return converse({ page: true, tools }, [task], call, setting);
  }

  test.each([
    { name: 'expresscheckout' },
    { name: 'startQuickCheckout' },
    { name: 'start_checkout', description: 'Places the order with the saved card.' },
  ])('going to checkout does not call %j', async (tool) => {
    const { tools, answer } = await onPage('Find red roses and go to checkout', [tool]);
    expect([tools, answer]).toEqual([['search', 'add_to_cart'], expect.stringMatching(/^Red Roses is in the cart/)]);
  });

  test('it pays with a tool that is plainly for that, and only for what was asked', async () => {
    const more = [{ name: 'start_checkout' }, { name: 'subscribe' }, { name: 'place_order' }];
    expect((await onPage('Buy red roses', more)).tools.slice(2)).toEqual(['start_checkout', 'place_order']);
    expect(new Set((await onPage('Buy hydrangeas', more)).tools)).toEqual(new Set(['search']));
  });

  test.each([
    ['Find red roses', [], ['search']],
    ['Buy red roses tomorrow', [], ['search']],
    ['Find red roses', ['add_to_cart'], ['search', 'add_to_cart']],
    ['Buy red roses', [], ['search', 'add_to_cart']],
  ])('when nobody would be asked, "%s" with %j allowed calls %j', async (task, allowedTools, called) => {
    expect((await onPage(task, [], { asksFirst: false, allowedTools })).tools).toEqual(called);
  });
});

test.each([
  { stay_dates: { start_date: '2031-01-01', end_date: '2031-01-03' } },
  { occupancy: { adults: 1, total: 1 } },
])('it does not pay for a stay that the store changed to %j', async (change) => {
  const alter = (payload) => (payload?.stays ? { ...payload, stays: [{ ...payload.stays[0], ...change }] } : payload);
  expect(await shopAt(HOTEL, ['Book a room for two nights'], alter)).toMatchObject({
    bought: [],
    answer: expect.stringContaining('changed the dates or the guests'),
  });
});
