import { afterAll, beforeAll, expect, test } from 'vitest';
import { type App, startApp } from '../support/app.ts';
import { browserOf, HOSTED, signUp } from '../support/people.ts';

let app: App;
const task = { domain: 'flower-shop.local', task: 'Find roses.' };

beforeAll(async () => {
  app = await startApp({ ...HOSTED, CARTWRIGHT_DAILY_RUNS: '2' });
});
afterAll(() => app.stop());

test('a guest can run the script, but not on a store page, and nobody else sees the run', async () => {
  const [guest, other] = [browserOf(app), browserOf(app)];
  await guest.me();
  await other.me();
  const { id, session_id } = (await guest.api('POST', '/runs', task)).body;
  expect((await guest.api('GET', `/runs/${id}?wait=100`)).body.outcome).toBe('checkout_reached');
  expect((await guest.api('POST', '/runs', { ...task, connection: 'webmcp' })).body).toMatchObject({
    status: 403,
    code: 'sign_in_required',
  });
  expect((await other.api('GET', `/runs/${id}`)).status).toBe(404);
  expect((await other.api('POST', `/runs/${id}/cancel`)).status).toBe(404);
  expect((await other.api('POST', '/runs', { ...task, session_id })).status).toBe(404);
  expect((await other.api('GET', '/runs')).body.runs).toEqual([]);
});

test('the daily limit refuses a run before it starts, and a refused request costs nothing', async () => {
  const member = await signUp(app, 'Member');
  const model = { provider: 'openai-compatible', name: 'pretend', base_url: app.url };
  expect((await member.api('POST', '/runs', { ...task, model })).body.errors).toMatchObject([
    { field: 'model.base_url' },
  ]);
  expect((await member.api('POST', '/comparisons', { ...task, runs: [{}, {}, {}] })).status).toBe(429);
  expect((await member.api('POST', '/comparisons', { ...task, runs: [{}, {}] })).status).toBe(202);
  expect((await member.api('POST', '/runs', { ...task, connection: 'webmcp' })).body).toMatchObject({
    status: 429,
    code: 'daily_limit_reached',
  });
  expect((await member.api('GET', '/runs')).body.runs).toHaveLength(2);
});
