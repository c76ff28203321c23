import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { afterAll, describe, expect, test, vi } from 'vitest';
import { timelinePageSchema } from '../../workers/contract/timeline.ts';
import { startApp } from '../support/app.ts';
import { spawnCommand } from '../support/command.ts';
import { register, scriptPage } from '../support/pages.ts';
import { CHECKOUT, dropConnection, rpcResult, startScriptedStore } from '../support/scripted-store.ts';
import { type Handler, startServer } from '../support/server.ts';

const [app, store] = await Promise.all([startApp(), startScriptedStore()]);
afterAll(() => Promise.all([app.stop(), store.close()]));

const COMPLETED = { ...CHECKOUT, status: 'completed', order: { id: 'ord_1' } };
const paying = (token: string, id = 'chk_1') => ({
  id,
  checkout: { payment: { instruments: [{ credential: { type: 'token', token } }] } },
});
const orders = () => store.requests.filter(({ path, body }) => /complete/.test(path + body));
const keys = () => orders().map(({ headers }) => headers['idempotency-key']);
const arrival = (count = 1) => vi.waitUntil(() => orders().length >= count, 30_000);
const never: Handler = () => undefined;
const answering: Handler = (request) =>
  request.path === '/mcp' ? rpcResult(request, { structuredContent: COMPLETED }) : COMPLETED;

/** The store deals with each order in the next of these ways, on either transport. Reads find an open checkout. */
function ordersMeet(...handlers: Handler[]) {
  const handle: Handler = (request, response) => {
    if (orders().includes(request)) return (handlers.shift() ?? answering)(request, response);
    return request.path === '/mcp' ? rpcResult(request, { structuredContent: CHECKOUT }) : CHECKOUT;
  };
  store.play({ call: handle, rest: handle });
}

async function newSession() {
  const session_id = (await app.api('POST', '/sessions')).body.id;
  const order = { domain: store.host, tool: 'complete_checkout', arguments: paying('tok_first'), allow_purchase: true };
  return {
    call: (more = {}) =>
      app.api('POST', '/inspect/call', { ...order, session_id, ...more }).then(
        ({ body }) => body,
        () => 'cut off',
      ),
    events: async () =>
      timelinePageSchema.parse((await app.api('GET', `/sessions/${session_id}/timeline`)).body).events,
  };
}

test('after kill -9, each order that was at a store is outcome_unknown, and its repeat is the same request', async () => {
  ordersMeet(never, never);
  const page = await startServer(({ path }) =>
    path === '/' ? scriptPage(register('place_order', '() => fetch("/ordered")')) : undefined,
  );
  const ways = [
    { transport: 'mcp' },
    { transport: 'rest' },
    { transport: 'webmcp', domain: page.host, tool: 'place_order' },
  ];
  const sessions = await Promise.all(ways.map(newSession));
  const cutOff = sessions.map((session, index) => session.call(ways[index]));
  await arrival(2);
  await vi.waitUntil(() => page.requests.some(({ path }) => path === '/ordered'), 60_000);
  await app.restart();
  await Promise.all([...cutOff, page.close()]);

  for (const [index, session] of sessions.entries()) {
    const events = await session.events();
    expect(events).toMatchObject([
      { type: 'call', transport: ways[index]?.transport, failure: { code: 'outcome_unknown' } },
    ]);
    expect(JSON.stringify(events)).not.toContain('tok_first');
  }
  const requests = () =>
    orders()
      .map(({ path, body, headers }) => [path, headers['idempotency-key'], body])
      .sort();
  const before = requests();
  ordersMeet();
  for (const index of [0, 1]) {
    expect(await sessions[index]?.call(ways[index])).toMatchObject({
      ok: true,
      advice: [{ code: 'idempotency_key_reused' }],
    });
  }
  expect(requests()).toEqual(before);
});

describe('without a restart', () => {
  const status = (code: number) => () => Response.json({ detail: 'No.' }, { status: code });

  test('the key lasts through a timeout, a lost reply, a refusal, another transport and another card, until an answer', async () => {
    ordersMeet(never, dropConnection, status(401));
    const { call } = await newSession();
    expect((await call({ timeout_ms: 1000 })).failure.code).toBe('outcome_unknown');
    expect((await call({ transport: 'rest' })).failure.code).toBe('outcome_unknown');
    expect((await call({ transport: 'rest' })).failure.status).toBe(401);
    await call({ arguments: paying('tok_first', 'chk_2') });
    await call({ arguments: paying('tok_second') });
    await call();
    expect(keys().map((key) => key === keys()[0])).toEqual([true, true, true, false, true, false]);
  });

  test('a conflict frees the key only when the arguments have changed', async () => {
    ordersMeet(dropConnection, status(409), status(409));
    const { call } = await newSession();
    for (const token of ['tok_first', 'tok_first', 'tok_second', 'tok_second'])
      await call({ transport: 'rest', arguments: paying(token) });
    expect(keys().map((key) => key === keys()[0])).toEqual([true, true, true, false]);
  });

  test('a repeat while the first is still at the store shares its key, even one that was typed', async () => {
    const gate = Promise.withResolvers<void>();
    ordersMeet((request, response) => gate.promise.then(() => answering(request, response)));
    const { call } = await newSession();
    const first = call({ idempotency_key: 'mine' });
    await arrival();
    await call();
    gate.resolve();
    await first;
    expect(keys()).toEqual(['mine', 'mine']);
  });
});

describe('Ctrl-C', () => {
  const waits = () => app.output().split('in flight').length;
  async function interrupt() {
    const before = waits();
    process.kill(-Number(app.pid()), 'SIGINT');
    await vi.waitUntil(() => waits() > before, 10_000);
  }
  const isUp = () => fetch(`${app.url}/api/v1/status`).then(Boolean, () => false);
  const stopped = () => vi.waitUntil(async () => !(await isUp()), 15_000);

  test('waits for an order in flight, and sends no more', async () => {
    const gate = Promise.withResolvers<void>();
    ordersMeet((request, response) => gate.promise.then(() => answering(request, response)));
    const { call, events } = await newSession();
    const reply = call();
    await arrival();
    await interrupt();
    expect(await call({ arguments: paying('tok_first', 'chk_2') })).toMatchObject({ status: 503, code: 'stopping' });
    gate.resolve();
    expect(await reply).toMatchObject({ payload: { status: 'completed' } });
    await stopped();
    await app.restart();
    expect([await events(), orders()]).toMatchObject([[{ ok: true }], [{}]]);
  });

  test('twice quits at once', async () => {
    ordersMeet(never);
    const { call, events } = await newSession();
    const reply = call();
    await arrival();
    await interrupt();
    // A signal that follows too closely is taken for an echo of the first.
    await new Promise((resume) => setTimeout(resume, 300));
    process.kill(-Number(app.pid()), 'SIGINT');
    await stopped();
    expect(await reply).toBe('cut off');
    await app.restart();
    expect(await events()).toMatchObject([{ failure: { code: 'outcome_unknown' } }]);
  });

  test('during `cartwright call` says that the outcome is unknown, and which key to reuse', async () => {
    ordersMeet(never);
    const child = spawnCommand([
      'call',
      store.host,
      'complete_checkout',
      '--args',
      '{"id":"chk_1"}',
      '--allow-purchase',
    ]);
    await arrival();
    child.kill('SIGINT');
    const [printed, [code]] = await Promise.all([text(child.stdout), once(child, 'close')]);
    expect(code).toBe(130);
    for (const words of ['outcome_unknown', '--idempotency-key', keys()[0]]) expect(printed).toContain(words);
  });
});
