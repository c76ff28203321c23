import { afterAll, expect, test } from 'vitest';
import { openPaced } from '../../workers/core/audit/paced.ts';
import { StoreClient } from '../../workers/core/client/store-client.ts';
import { connect } from '../../workers/core/inspect/connect.ts';
import { ScenarioRunner } from '../../workers/core/scenarios/runner.ts';
import { testContext } from '../support/environment.ts';
import { openAt } from '../support/held-store.ts';
import { startTestStore } from '../support/test-store.ts';

const shop = await startTestStore();
afterAll(() => shop.close());

const cart = { line_items: [{ item: { id: 'glass-vase-small' }, quantity: 1 }] };

async function runnerAt(maxRequests: number) {
  const paced = await openPaced({ domain: shop.url }, testContext(), () => ({ requests: maxRequests, atOnce: 4 }));
  const { connection } = await connect(paced);
  return new ScenarioRunner(new StoreClient(paced.connectTo(connection.store), {}), paced.pacer);
}

test('a scenario that throws is cleaned up after', async () => {
  const runner = await runnerAt(100);
  const run = runner.run(async () => {
    await runner.steps('mine', 'rest').call('open', 'create_cart', { cart });
    throw new Error('A bug of ours.');
  });
  await expect(run).rejects.toThrow('A bug of ours.');
  expect(runner.log.calls.map(({ scenario, tool }) => `${scenario} ${tool}`)).toEqual([
    'mine create_cart',
    'cleanup cancel_cart',
  ]);
  expect(await openAt(shop)).toEqual([]);
});

test('a plain request is a step too, paced and recorded', async () => {
  const runner = await runnerAt(2);
  const { http } = runner.steps('links', 'rest');
  const request = { method: 'GET', url: `${shop.url}/no-such-page` };
  expect([await http('first', request), await http('second', request)]).toMatchObject([
    { status: 404 },
    { neverSent: true },
  ]);
  expect(runner.log.requests).toMatchObject([
    { scenario: 'links', step: 'first', exchange_id: runner.client.connection.httpClient.exchanges.at(-1)?.id },
    { step: 'second', failure: { code: 'cancelled' } },
  ]);
});

test('when requests are short, the first probes get them, and the rest say why not', async () => {
  const runner = await runnerAt(7);
  const probe = (id: string, ...steps: string[]) => ({
    id,
    priority: 0,
    steps,
    run: ({ call }) => Promise.all(steps.map((step) => call(step, 'get_cart', { id: step }))),
  });
  await runner.runProbes(
    [probe('a', 'one', 'two'), probe('b', 'one', 'two', 'three'), probe('c', 'one')],
    [{ transport: 'rest' }],
  );
  expect(runner.log.calls.map(({ scenario }) => scenario)).toEqual(['a', 'a', 'c']);
  expect(runner.log.skipped['b/one']).toBe('The audit makes at most 7 requests. Raise `--max-requests`.');
});
