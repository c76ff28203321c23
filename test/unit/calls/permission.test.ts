import { afterAll, expect, test } from 'vitest';
import { dropConnection, errorText, rpcError, startScriptedStore } from '../../support/scripted-store.ts';

const store = await startScriptedStore();
afterAll(store.close);

const annotations = { readOnlyHint: true };
const tools = [
  { name: 'bestellen' },
  { name: 'submit_cart' },
  { name: 'placeorder' },
  { name: 'get_seats' },
  { name: 'get_tickets', description: 'Buys the tickets and charges the saved card', annotations },
  { name: 'lagerbestand', annotations },
  { name: 'twice', annotations },
  { name: 'twice' },
  { name: 'navigate_checkout' },
];

test.each([
  ['bestellen', 'tool_not_allowed'],
  ['submit_cart', 'tool_not_allowed'],
  ['get_seats', 'tool_not_allowed'],
  ['twice', 'tool_not_allowed'],
  ['unlisted', 'tool_not_allowed'],
  ['placeorder', 'purchase_not_allowed'],
  ['get_tickets', 'purchase_not_allowed'],
])('%s is refused with %s, and is not sent', async (tool, code) => {
  const shop = store.play({ tools });
  await expect(shop.call(tool, {}, { allow_tools: ['another'] })).rejects.toMatchObject({
    data: { status: 409, code },
  });
  expect(store.rpc()).toEqual([]);
  const named = await shop.call(tool, {}, { allow_tools: [tool] }).catch((error) => error.data);
  expect(named).toMatchObject(code === 'tool_not_allowed' ? { ok: true } : { code });
  expect((await shop.call(tool, {}, { allow_purchase: true })).ok).toBe(true);
});

test.each(['lagerbestand', 'navigate_checkout'])('%s needs nothing', async (tool) => {
  expect((await store.play({ tools }).call(tool)).ok).toBe(true);
});

test('a failing tool list lifts nothing', async () => {
  const shop = store.play({ list: (request) => rpcError(request, -32603, 'Down.') });
  await expect(shop.call('lagerbestand')).rejects.toMatchObject({ data: { code: 'tool_not_allowed' } });
  expect(store.rpc()).toEqual([]);
});

test('a lost reply to a tool of unknown effect is outcome_unknown, with the key that repeats it', async () => {
  const shop = store.play({ tools, call: dropConnection });
  const allowed = { allow_tools: ['get_seats'] };
  const { failure } = await shop.call('get_seats', {}, allowed);
  expect(failure?.code).toBe('outcome_unknown');
  const idempotency_key = /--idempotency-key ([\w-]+)/.exec(failure?.fix ?? '')?.[1];
  await shop.call('get_seats', {}, { ...allowed, idempotency_key });
  const [first, again, ...more] = store.rpc().map(({ body, headers }) => [headers['idempotency-key'], body]);
  expect([first?.[0], again, more]).toEqual([idempotency_key, first, []]);
});

test('a tool of unknown effect that answers with an error keeps its own words', async () => {
  const shop = store.play({ tools, call: (request) => errorText(request, 'Sold out.') });
  expect((await shop.call('bestellen', {}, { allow_tools: ['bestellen'] })).failure?.code).toBe('tool_error');
});

test('only a write is announced, and a read carries no key', async () => {
  const shop = store.play({ tools });
  const announced: boolean[] = [];
  shop.requestContext.beforeWrite = async ({ mayOrder }) => void announced.push(mayOrder);
  for (const tool of ['get_cart', 'lagerbestand', 'create_cart', 'get_seats'])
    await shop.call(tool, {}, { allow_purchase: true });
  expect(announced).toEqual([false, true]);
  expect(store.rpc().map(({ headers }) => 'idempotency-key' in headers)).toEqual([false, false, true, true]);
});
