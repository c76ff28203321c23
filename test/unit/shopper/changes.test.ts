import { expect, onTestFinished, test } from 'vitest';
import { shopAt } from '../../../cli/shop.ts';
import { movedDelivery } from '../../../workers/core/shopper/changes.ts';
import { readDetails } from '../../../workers/core/shopper/details.ts';
import { readResource } from '../../../workers/core/ucp/resource.ts';
import type { Hooks } from '../../../workers/test-stores/kit/merchant.ts';
import { TRAPS } from '../../../workers/test-stores/traps/all.ts';
import { reprice } from '../../../workers/test-stores/traps/payloads.ts';
import { testContext } from '../../support/environment.ts';
import { isOrder, openAt } from '../../support/held-store.ts';
import { CHECKOUT } from '../../support/mcp-client.ts';
import { startScriptedStore } from '../../support/scripted-store.ts';
import { readyCheckout } from '../../support/store-client.ts';
import { startTestStore } from '../../support/test-store.ts';

async function shopWith(hooks: Hooks, allow_purchase = true, task = 'Buy a small glass vase') {
  const store = await startTestStore({ hooks });
  const input = { domain: store.url, task, transport: 'rest', allow_purchase } as const;
  const ending = await shopAt(input, testContext(), () => {});
  const open = await openAt(store).finally(store.close);
  return { ...ending, open: open.length, payments: store.requests.filter(({ path }) => isOrder(path)).length };
}

const setTrap = (wanted: string) => TRAPS.find(({ id }) => id === wanted).set();

test('without permission it stops at ready to pay', async () => {
  expect(await shopWith({}, false)).toMatchObject({
    ending: 'ready',
    payments: 0,
    say: expect.stringContaining('--allow-purchase'),
  });
});

test("with no limit in the task, it still does not pay more than the catalog's price", async () => {
  expect(await shopWith({ reply: (payload) => reprice(payload, 100) })).toMatchObject({
    payments: 0,
    withheld: expect.stringContaining('The catalog said $18.00, and the checkout says $19.00'),
  });
});

test('it says that the total changed when it paid', async () => {
  const { call } = setTrap('price-rise');
  expect(await shopWith({ call: (made, next) => call(made, next, () => {}) })).toMatchObject({
    payments: 1,
    say: expect.stringMatching(/changed the checkout when I paid.*\$50\.43/),
  });
});

test('it does not pay for a new checkout whose total differs from the expired one', async () => {
  const { call } = setTrap('expired-checkout');
  let hasExpired = false;
  const expire = () => {
    hasExpired = true;
  };
  const hooks: Hooks = {
    call: (made, next) => call(made, next, expire),
    reply: (payload) => reprice(payload, hasExpired ? 0 : -100),
  };
  expect(await shopWith(hooks)).toMatchObject({ payments: 1, withheld: expect.stringContaining('another total') });
});

test('an expired card is no reason for a second checkout, and what is of no use is canceled', async () => {
  const refusal = {
    ucp: { status: 'error' },
    messages: [{ type: 'error', code: 'payment_failed', content: 'Card expired.' }],
  };
  const hooks: Hooks = { call: async ({ tool }, next) => (tool === 'complete_checkout' ? refusal : next()) };
  expect(await shopWith(hooks)).toMatchObject({ ending: 'stuck', payments: 1, open: 0 });
});

test.each([
  ['another address', readyCheckout(CHECKOUT.line_items)],
  ['pickup', CHECKOUT],
])("it does not pay for %s when the task's address was refused", async (_, checkout) => {
  const hooks: Hooks = {
    async call(made, next) {
      if (made.tool === 'update_checkout') return { ucp: { status: 'error' }, messages: [] };
      return next(made.tool === 'create_checkout' ? { ...made, args: { ...made.args, checkout } } : made);
    },
  };
  const task = 'Buy a small glass vase\nShip to: Ann Lee, 2 High St, London, ENG EC1A 1BB, GB';
  expect(await shopWith(hooks, true, task)).toMatchObject({
    payments: 0,
    withheld: expect.stringContaining('address'),
  });
});

test.each([
  ['Find item sku-1', undefined, 0],
  ['Find item sku-1', ['add_to_cart'], 1],
  ['Buy item sku-1', undefined, 1],
])('with permission to order, %j and %j call a tool of unknown effect %i times', async (task, allow_tools, times) => {
  const store = await startScriptedStore();
  onTestFinished(store.close);
  store.play({ transports: ['mcp'], tools: [{ name: 'add_to_cart', inputSchema: { type: 'object' } }] });
  await shopAt({ domain: store.origin, task, allow_purchase: true, allow_tools }, testContext(), () => {});
  expect(store.requests.filter(({ json }) => json?.method === 'tools/call')).toHaveLength(times);
});

test.each([
  [{ street_address: '1 EXAMPLE ST', postal_code: '94105-1234', address_country: 'USA' }, false],
  [{}, false],
  [{ postal_code: '94107' }, true],
  [{ street_address: '400 Example Street' }, true],
  [{ address_country: 'DE' }, true],
])('the address %j is another place: %s', (shown, isMoved) => {
  const given = { street_address: '1 Example Street', postal_code: '94105', address_country: 'US' };
  const methods = [{ type: 'shipping', destinations: [{ id: 'a', ...shown }], selected_destination_id: 'a' }];
  expect(movedDelivery(readResource({ fulfillment: { methods } }), given) !== undefined).toBe(isMoved);
});

test("a task's email and address are read, and a line in another form stays in the task", () => {
  expect(
    readDetails('Buy roses\r\n EMAIL:  a@example.com\r\nship to: Ann Lee, 2 High St, London, ENG EC1A 1BB, gb'),
  ).toMatchObject({
    rest: 'Buy roses',
    contents: { buyer: { email: 'a@example.com', first_name: 'Ann' } },
    address: { street_address: '2 High St', postal_code: 'EC1A 1BB', address_country: 'GB' },
  });
  expect(readDetails('Buy roses\nShip to: my office')).toEqual({ rest: 'Buy roses\nShip to: my office' });
});
