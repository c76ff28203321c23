import { afterAll, beforeEach, describe, expect, test } from 'vitest';
import { listTools } from '../../../workers/core/inspect/tools.ts';
import { limits } from '../../../workers/core/limits.ts';
import { startAuditor } from '../../support/audit.ts';
import { testContext } from '../../support/environment.ts';
import { startStatefulStore } from '../../support/stateful-store.ts';

const [store, auditor] = await Promise.all([startStatefulStore(), startAuditor()]);
afterAll(() => Promise.all([store.close(), auditor.close()]));
beforeEach(store.reset);

function visitor() {
  const clock = { now: Date.now() };
  const requestContext = testContext({ now: () => clock.now });
  const list = (more: object = {}, context: object = {}) =>
    listTools({ domain: store.origin, ...more }, { ...requestContext, ...context });
  return { clock, list, env: requestContext.env, sessions: requestContext.env.cache.sessions };
}

test('a session is ended once it has left the cache, with the credentials that opened it', async () => {
  const { clock, list, sessions } = visitor();
  const done = new AbortController();
  const headers = { authorization: 'Bearer a-token-of-ours' };
  await list({ headers });
  clock.now += limits.cacheMs - 1;
  const { exchanges } = await list({ headers }, { signal: done.signal });
  const recorded = exchanges.length;
  done.abort();
  clock.now += limits.cacheMs - 1;
  await sessions.endIdle();
  expect(store.open.size).toBe(1);
  clock.now += 1;
  await Promise.all([sessions.endIdle(), sessions.endIdle()]);
  expect(store.open.size).toBe(0);
  expect(store.deletes()).toMatchObject([{ headers: { ...headers, 'mcp-protocol-version': expect.any(String) } }]);
  expect(exchanges).toHaveLength(recorded);
});

test("ending one caller's sessions leaves another's, and the next call opens a new one", async () => {
  const { list, sessions } = visitor();
  // Two cold calls at once open two, and the cache holds one.
  await Promise.all([list(), list(), list({}, { scope: 'another' })]);
  expect(store.open.size).toBe(3);
  await sessions.endAll('test');
  expect(store.open.size).toBe(1);
  expect((await list()).exchanges.map(({ response }) => response?.status)).not.toContain(404);
});

test('a call with a cache of its own leaves its session to be ended with the rest', async () => {
  const { list, env, sessions } = visitor();
  await list({}, { env: { ...env, cache: env.cache.fresh() } });
  await sessions.endAll();
  expect([store.deletes().length, store.open.size]).toEqual([1, 0]);
});

test('a session that the store has ended, and a server that keeps none, are sent nothing', async () => {
  const { list, sessions } = visitor();
  await list();
  store.open.clear();
  await list();
  await list({ domain: 'flower-shop.local' });
  expect(sessions.size).toBe(1);
  await sessions.endAll();
  expect([store.deletes().length, store.open.size]).toEqual([1, 0]);
});

describe('an audit', () => {
  const audit = async (more: object) => (await auditor.audit({ domain: store.origin, ...more })).report;

  test.each([60, 61, 100])('ends its session as the last of at most %i requests', async (max_requests) => {
    const { requests } = await audit({ max_requests });
    expect([store.requests.at(-1)?.method, store.open.size]).toEqual(['DELETE', 0]);
    expect(Math.max(requests, store.requests.length)).toBeLessThanOrEqual(max_requests);
  });

  test('sends no DELETE past a budget that the journey has spent', async () => {
    await audit({ max_requests: 10 });
    expect([store.requests.length, store.deletes()]).toEqual([10, []]);
  });

  test.each([405, 429])('has the same verdict when the DELETE gets %i', async (status) => {
    store.answerDelete = () => new Response(null, { status, headers: { 'retry-after': '60' } });
    expect(await audit({ max_requests: 60 })).toMatchObject({
      findings: [],
      note: (await audit({ max_requests: 60 })).note,
    });
    expect(store.deletes()).toHaveLength(2);
  });
});
