import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { calling, httpError, lastToolResult } from '../support/model-servers.ts';
import { createCart, KEY, search, startRunRig } from '../support/run-rig.ts';

const { app, model, store, shop, received, start, settled, run, events } = await startRunRig();

describe('a model', () => {
  test.each([
    ['openai', '/v1'],
    ['anthropic', '/v1'],
    ['google', '/v1beta'],
    ['openrouter', '/api/v1'],
    ['workers-ai', '/client/v4/accounts/1/ai'],
    ['openai-compatible', '/v1/'],
  ])('from %s shops in the built Worker', async (provider, path) => {
    model.will(search, createCart, { text: 'It is in your cart.' });
    const ended = await run({
      domain: store.url,
      model: { provider, name: 'pretend', base_url: model.origin + path, api_key: KEY },
    });
    expect(ended).toMatchObject({
      status: 'finished',
      outcome: 'cart_created',
      turns: 3,
      tokens: { input: 300, output: 60 },
      answer: 'It is in your cart.',
    });
    expect(model.requests[0].body).not.toContain('ucp-agent');
    expect(received('create_cart')[0].body).toContain('ucp-agent');
    const [ready] = await events(ended, 'run_ready');
    expect(ready.prompt_variant).toBe('shopping');
    expect(model.requests[0].body).toContain(JSON.stringify(ready.system_prompt).slice(1, -1));
    expect(JSON.stringify(await events(ended))).not.toContain(KEY);
  });

  test('is shown what went wrong with a call, and goes on', async () => {
    const shown = [];
    const then = (next) => (request) => shown.push(lastToolResult(request)) && next;
    model.will(
      calling('create_cart', { cart: { line_items: 'roses' } }),
      then(calling('teleport')),
      then(calling('search_catalog', '{"catalog":')),
      then(createCart),
      { text: 'Done.' },
    );
    const ended = await run({ model: model.choice });
    expect(shown).toEqual([
      expect.stringContaining('line_items'),
      expect.stringContaining('no tool of that name'),
      expect.stringContaining('not a JSON object'),
    ]);
    expect(ended).toMatchObject({ status: 'finished', outcome: 'cart_created' });
    expect(ended.problems.map(({ code }) => code)).toEqual(['invalid_arguments', 'unknown_tool', 'invalid_arguments']);
  });

  test('takes a follow-up, remembering what was said, once it has ended', async () => {
    const answer = Promise.withResolvers();
    model.will(() => answer.promise, { text: 'Tulips it is.' });
    const started = await start({ model: model.choice });
    const followUp = () => app.api('POST', `/runs/${started.id}/messages`, { text: 'Tulips instead.' });
    expect((await followUp()).body).toMatchObject({ status: 409, code: 'run_busy' });
    answer.resolve({ text: 'Which roses?' });
    await settled(started);
    await followUp();
    expect(await settled(started)).toMatchObject({ turns: 2, answer: 'Tulips it is.' });
    expect(model.requests[1].json.messages.slice(1).map(({ content }) => content)).toEqual([
      'Find roses.',
      'Which roses?',
      'Tulips instead.',
    ]);
  });

  test('a write that timed out is not sent again', async () => {
    const released = Promise.withResolvers();
    shop.beforeAnswering = (body) => body.includes('"name":"create_cart"') && released.promise;
    model.will(createCart, createCart, { text: 'The store did not answer.' });
    const ended = await run({ domain: store.url, model: model.choice, timeout_ms: 3000 });
    released.resolve();
    expect(ended.problems.map(({ code }) => code)).toEqual(['timeout', 'outcome_unknown']);
    expect(received('create_cart')).toHaveLength(1);
  });

  test('can be cancelled while it thinks', async () => {
    const answer = Promise.withResolvers();
    model.will(() => answer.promise, { text: 'Hello again.' });
    const started = await start({ domain: store.url, model: model.choice });
    await vi.waitUntil(() => model.requests.length > 0, 30_000);
    expect((await app.api('POST', `/runs/${started.id}/cancel`)).body.status).toBe('cancelled');
    answer.resolve(createCart);
    await app.api('POST', `/runs/${started.id}/messages`, { text: 'Are you there?' });
    expect(await settled(started)).toMatchObject({ status: 'finished', answer: 'Hello again.' });
    expect(received('create_cart')).toEqual([]);
  });
});

describe('how a run ends', () => {
  test('a cut-off answer gets one more attempt, and its call is never run', async () => {
    model.will({ ...createCart, reason: 'length' }, { text: 'Briefly: roses.' });
    expect(await run({ domain: store.url, model: model.choice })).toMatchObject({ status: 'finished', turns: 2 });
    model.will({ ...createCart, unfinished: true });
    expect(await run({ domain: store.url, model: model.choice })).toMatchObject({
      error_type: 'provider_error',
      turns: 2,
    });
    expect(received('create_cart')).toEqual([]);
  });

  test("provider_error says that it is not the store's fault, and the session knows", async () => {
    model.will(httpError(429, { error: { message: 'Slow down' } }));
    const ended = await run({ model: model.choice });
    expect(ended).toMatchObject({ status: 'failed', error_type: 'provider_error', error: { blame: 'provider' } });
    expect(ended.error.message).toContain("not the store's fault");
    expect((await app.api('GET', `/sessions/${ended.session_id}`)).body.error_type).toBe('provider_error');
  });

  test('model_refusal', async () => {
    model.will({ reason: 'content_filter' });
    expect(await run({ model: model.choice })).toMatchObject({
      error_type: 'model_refusal',
      error: { blame: 'model' },
    });
  });

  test('turn_limit points at the repeated call, or the repeated error', async () => {
    model.will(search);
    const looping = await run({ model: model.choice });
    expect(looping).toMatchObject({
      error_type: 'turn_limit',
      turns: 8,
      outcome: 'search_only',
      error: { blame: 'model' },
    });
    expect(looping.error.message).toContain('search_catalog 8 times with {"catalog":{"query":"rose"}}');
    expect(model.requests).toHaveLength(8);
    const failing = await run({ domain: 'internal-error.flower-shop.local', model: model.choice, max_turns: 3 });
    expect(failing.error.blame).toBe('store');
    expect(failing.error.message).toContain('search_catalog failed 3 times with internal_error');
  });

  test('token_limit names the replies that used the budget', async () => {
    model.will(createCart, search, { ...search, usage: { input: 9000, output: 10 } });
    const ended = await run({ model: model.choice, max_tokens: 5000 });
    expect(ended).toMatchObject({ error_type: 'token_limit', turns: 3 });
    expect(ended.error.message).toMatch(
      /9,250 of 5,000 tokens\. By our estimate: replies of search_catalog, [\d,]+; replies of create_cart/,
    );
  });
});

describe('keys', () => {
  test('a saved key is used, kept encrypted, and sent to no other address', async () => {
    const base_url = `${model.origin}/v1`;
    expect((await app.api('PUT', '/model-keys/anthropic', { api_key: KEY, base_url })).body).toMatchObject({
      hint: 'wxyz',
    });
    expect(JSON.stringify((await app.api('GET', '/model-keys')).body)).not.toContain(KEY);
    model.will({ text: 'Hello.' });
    await run({ model: { provider: 'anthropic', name: 'pretend' } });
    expect(model.requests[0].headers['x-api-key']).toBe(KEY);

    const elsewhere = {
      domain: 'flower-shop.local',
      task: 'Hi',
      model: { provider: 'anthropic', name: 'pretend', base_url: `${model.origin}/other` },
    };
    expect((await app.api('POST', '/runs', elsewhere)).body.errors).toEqual([
      { field: 'model.api_key', message: expect.stringContaining('another address') },
    ]);
    const files = readdirSync(app.dataDir, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
    expect(files.filter((file) => readFileSync(join(file.parentPath, file.name)).includes(KEY))).toEqual([]);
    expect((await app.api('DELETE', '/model-keys/anthropic')).status).toBe(204);
    expect((await app.api('DELETE', '/model-keys/anthropic')).status).toBe(404);
  });

  test.each([
    ['model.api_key', { model: { provider: 'google', name: 'pretend' } }],
    ['model.base_url', { model: { provider: 'openai-compatible', name: 'pretend' } }],
    ['model', { model: 'gpt' }],
    ['task', { task: ' ' }],
    ['domain', { domain: 'not a store' }],
  ])('a bad %s is refused by name', async (field, body) => {
    const refused = await app.api('POST', '/runs', { domain: 'flower-shop.local', task: 'Hi', ...body });
    expect(refused.body).toMatchObject({ status: 400, errors: [{ field }] });
  });
});
