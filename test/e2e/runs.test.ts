import { describe, expect, test } from 'vitest';
import { timelineEventSchema } from '../../workers/contract/timeline.ts';
import { createCheckout, search, startRunRig } from '../support/run-rig.ts';

const { app, model, store, received, settled, run, events } = await startRunRig();

describe('the script', () => {
  test.each(['auto', 'mcp', 'rest'])('reaches checkout over %s, and stops there', async (connection) => {
    const ended = await run({ domain: store.url, task: 'Please buy me some red roses', connection });
    expect(ended).toMatchObject({
      status: 'finished',
      model: 'scripted',
      outcome: 'checkout_reached',
      error_type: null,
      problems: [],
    });
    expect(ended.answer).toMatch(/script/i);
    const calls = await events(ended, 'call');
    expect(calls.map(({ tool }) => tool).slice(0, 4)).toEqual([
      'search_catalog',
      'get_product',
      'create_cart',
      'create_checkout',
    ]);
    expect(new Set(calls.map(({ transport }) => transport))).toEqual(new Set([connection === 'rest' ? 'rest' : 'mcp']));
    for (const event of await events(ended)) timelineEventSchema.parse(event);
    const { holds } = (await app.api('GET', `/sessions/${ended.session_id}`)).body;
    expect(holds.map(({ kind }) => kind)).toContain('checkout');
  });

  test('pays when a follow-up asks it to', async () => {
    const first = await run({});
    expect((await app.api('POST', `/runs/${first.id}/messages`, { text: 'Now pay.' })).status).toBe(202);
    expect(await settled(first)).toMatchObject({ status: 'finished', outcome: 'purchased' });
    expect((await events(first, 'call')).filter(({ tool }) => tool === 'create_checkout')).toHaveLength(1);
  });

  test.each(['auto', 'rest'])('books the hotel over %s', async (connection) => {
    const ended = await run({ domain: 'hotel.local', task: 'Book a room for two nights', connection });
    expect(ended).toMatchObject({ status: 'finished', outcome: 'purchased' });
  });

  test('starts from an item id, and asks before it pays at a real store', async () => {
    const held = await run({ domain: store.url, task: 'Buy item sunflowers-classic and pay' });
    expect(held).toMatchObject({ status: 'waiting', pending: { tool: 'complete_checkout' } });
    expect([...received('search_catalog'), ...received('complete_checkout')]).toEqual([]);
  });

  test('a follow-up starts a new task, with a new buyer context', async () => {
    const first = await run({});
    await app.api('POST', `/runs/${first.id}/messages`, { text: 'Find tulips', buyer_context: { currency: 'EUR' } });
    await settled(first);
    const searches = (await events(first, 'call')).filter(({ tool }) => tool === 'search_catalog');
    expect(searches.map(({ payload }) => payload.products[0].price_range.min.currency)).toEqual(['USD', 'EUR']);
    expect(searches[1].arguments.catalog.query).toBe('tulips');
  });

  test('says so when the search finds nothing', async () => {
    const ended = await run({ task: 'Find a submarine' });
    expect(ended).toMatchObject({ status: 'finished', outcome: 'search_only' });
    expect(ended.answer).toContain('submarine');
  });

  test("takes the Inspector's path: fallback and buyer context", async () => {
    const ended = await run({ domain: 'rest-fallback.flower-shop.local', buyer_context: { currency: 'EUR' } });
    const [searched] = await events(ended, 'call');
    expect(searched.fallback).toMatchObject({ from: 'mcp', to: 'rest' });
    expect(JSON.stringify(searched.payload)).toContain('"EUR"');
    expect(ended.outcome).toBe('checkout_reached');
  });

  test.each([
    ['variant-mismatch', 'variant_mismatch'],
    ['missing-checkout-url', 'missing_checkout_url'],
    ['mcp-down', 'transport_error'],
    ['slow-tools', 'timeout'],
  ])('outlives %s, and labels it', async (fault, code) => {
    const ended = await run({ domain: `${fault}.flower-shop.local`, ...(code === 'timeout' && { timeout_ms: 3000 }) });
    expect(ended.status).toBe('finished');
    expect(ended.problems.map((problem) => problem.code)).toContain(code);
  });

  test('an order whose outcome is unknown is not called a purchase', async () => {
    const ended = await run({ domain: 'outcome-unknown.flower-shop.local', task: 'Buy roses' });
    expect(ended.outcome).toBe('checkout_reached');
    expect(ended.problems).toContainEqual(
      expect.objectContaining({ code: 'outcome_unknown', tool: 'complete_checkout' }),
    );
  });

  test('a store with no profile fails the run, and is blamed', async () => {
    expect(await run({ domain: 'manifest-not-found.flower-shop.local' })).toMatchObject({
      status: 'failed',
      error_type: null,
      failure: { code: 'manifest_not_found' },
      error: { blame: 'store' },
    });
  });
});

describe('past runs', () => {
  test('a comparison runs each contender in its own session, and feeds the list and the table', async () => {
    model.will(search, { text: 'Found some.' });
    const runs = [{ connection: 'mcp' }, { connection: 'rest' }, { model: { ...model.choice, name: 'compared' } }];
    const started = await app.api('POST', '/comparisons', { domain: 'flower-shop.local', task: 'Find roses', runs });
    const { body } = await app.api('GET', `/comparisons/${started.body.id}?wait=100`);
    expect(body.runs.map(({ outcome }) => outcome)).toEqual(['checkout_reached', 'checkout_reached', 'search_only']);
    expect(new Set(body.runs.map(({ session_id }) => session_id)).size).toBe(3);
    const listed = async () =>
      (await app.api('GET', '/runs?limit=3')).body.runs.map(({ id, status }) => `${id} ${status}`);
    await expect.poll(listed).toEqual(body.runs.map(({ id }) => `${id} finished`).reverse());
    expect((await app.api('GET', '/models')).body.models).toContainEqual(
      expect.objectContaining({
        model: { provider: 'openai-compatible', name: 'compared' },
        runs: 1,
        reached_checkout: 0,
        mean_turns: 2,
        mean_tokens: 240,
      }),
    );
  });

  test("a share shows the run without the buyer's details, and deleting the session deletes the run", async () => {
    model.will(createCheckout, { text: 'A checkout for buyer@example.com at 1 Main St is ready.' });
    const ended = await run({ model: model.choice });
    const { url } = (await app.api('POST', `/runs/${ended.id}/share`)).body;
    const [, token, id] = /\/share\/(\w+)\/runs\/(\w+)$/.exec(url);
    const shared = (await app.api('GET', `/shares/${token}/timeline`, undefined, { token: null })).body.events;
    expect(shared.at(-1)).toMatchObject({ run_id: id, run: { status: 'finished', task: 'Find [masked]' } });
    expect(JSON.stringify(shared)).not.toMatch(/buyer@|example\.com at|Main St/);
    await app.api('DELETE', `/sessions/${ended.session_id}`);
    expect((await app.api('GET', `/runs/${ended.id}`)).status).toBe(404);
  });

  test('runs need the agent ability, and a session of their own workspace', async () => {
    const { token } = (await app.api('POST', '/tokens', { name: 'inspect only', abilities: ['inspect'] })).body;
    expect((await app.api('GET', '/runs', undefined, { token })).status).toBe(403);
    expect(
      (await app.api('POST', '/runs', { domain: 'flower-shop.local', task: 'Hi', session_id: 'ses_none' })).status,
    ).toBe(404);
  });
});
