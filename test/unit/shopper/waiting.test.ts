import { expect, onTestFinished, test } from 'vitest';
import { shopAt } from '../../../cli/shop.ts';
import { runInputSchema } from '../../../workers/contract/runs.ts';
import { LocalRun } from '../../../workers/core/evals/local-run.ts';
import { ProtocolError } from '../../../workers/test-stores/kit/errors.ts';
import { testContext } from '../../support/environment.ts';
import { startTestStore } from '../../support/test-store.ts';

const task = 'Buy a small glass vase';

/** Answers the first calls of one tool with 429. `tries` has the transport of each call of it. */
async function throttling(throttled: string, times: number, seconds: number) {
  const tries: string[] = [];
  let opensAt = 0;
  const store = await startTestStore({
    hooks: {
      async call({ tool, transport }, next) {
        if (tool !== throttled) return next();
        tries.push(Date.now() < opensAt ? 'too early' : transport);
        if (tries.length > times) return next();
        opensAt = Date.now() + seconds * 900;
        const wire = { status: 429, rpcCode: -32000, headers: { 'retry-after': `${seconds}` } };
        throw new ProtocolError('rate_limited', 'Too many requests.', wire);
      },
    },
  });
  onTestFinished(store.close);
  return { domain: store.url, tries };
}

async function byCommand(domain: string) {
  const { ending } = await shopAt({ domain, task, allow_purchase: true }, testContext(), () => {});
  return ending === 'ordered';
}

async function byRun(domain: string) {
  const input = runInputSchema.parse({ domain, task, allow_purchase: true, max_turns: 24 });
  const run = await new LocalRun(input, testContext(), () => {}).toEnd(undefined, new AbortController().signal);
  expect(run.blame).toBe(run.outcome === 'purchased' ? null : 'store');
  return run.outcome === 'purchased';
}

test.each(
  [byCommand, byRun].flatMap((shop) => [
    [shop.name, 'waits as asked, and buys', shop, ['create_checkout', 1, 0.1], true, 2],
    [shop.name, 'tries three times at most', shop, ['create_checkout', 9, 0], false, 3],
    [shop.name, 'stops when the wait is long', shop, ['create_checkout', 1, 60], false, 1],
    [shop.name, 'never sends an order again', shop, ['complete_checkout', 1, 0], false, 1],
  ]),
)('%s, at a 429 the script %s', async (_, __, shop, fault, buys, count) => {
  const { domain, tries } = await throttling(...fault);
  expect([await shop(domain), tries]).toEqual([buys, Array(count).fill('mcp')]);
});
