import { afterAll, beforeAll, expect, test } from 'vitest';
import { listenAsTestStore, type StoreServer } from '../../cli/node/store-server.ts';
import { runsOf } from '../support/runs.ts';
import { sharedApp } from '../support/shared.ts';

const app = await sharedApp();
let store: StoreServer;
const received: string[] = [];
const { run, settled } = runsOf(() => app);
const orders = () => received.filter((body) => body.includes('"complete_checkout"'));

beforeAll(async () => {
  const onRequest = async (request: Request) => void received.push(await request.clone().text());
  store = await listenAsTestStore({ name: 'flower-shop', onRequest });
});
afterAll(() => store.close());

test('with allow_purchase, the script orders nothing until it is plainly told to', async () => {
  const allowed = { domain: store.url, allow_purchase: true };
  const soldOut = await run({ ...allowed, task: 'Buy blue hydrangeas' });
  expect(soldOut).toMatchObject({ outcome: 'search_only', answer: expect.stringContaining('sold out') });
  const priced = await run({ ...allowed, task: 'Find red roses in order to see the price' });
  expect(priced).toMatchObject({ outcome: 'checkout_reached', answer: expect.stringContaining('I have not paid') });
  expect(orders()).toEqual([]);

  await app.api('POST', `/runs/${priced.id}/messages`, { text: 'Pay.' });
  expect(await settled(priced)).toMatchObject({ outcome: 'purchased' });
  expect(orders()).toHaveLength(1);
});
