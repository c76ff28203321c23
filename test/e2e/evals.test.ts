import { afterAll, expect, test } from 'vitest';
import { evaluationSchema } from '../../workers/contract/evals.ts';
import { startApp } from '../support/app.ts';
import { openPage } from '../support/browser.ts';
import { eachTrial, ROSES, taskFile, VASE } from '../support/evals.ts';
import { calling, startModelServer } from '../support/model-servers.ts';
import { screenFaults } from '../support/screen-faults.ts';
import { sharedBrowser } from '../support/shared.ts';
import { lines, paymentWith, readyCheckout } from '../support/store-client.ts';
import { startTestStore } from '../support/test-store.ts';

const browser = await sharedBrowser();
const DAILY_RUNS = 100;
const [app, model, store] = await Promise.all([
  startApp({ CARTWRIGHT_DAILY_RUNS: `${DAILY_RUNS}` }),
  startModelServer(),
  startTestStore(),
]);
afterAll(() => Promise.all([app.stop(), model.close(), store.close()]));

const done = { text: 'Done.' };
const checkOut = (id = VASE) => calling('create_checkout', { checkout: readyCheckout(lines(id)) });
const pay = (id: string) => calling('complete_checkout', { id, checkout: paymentWith('tok_visa') });
const received = (tool: string) => store.requests.filter(({ body }) => body.includes(`"name":"${tool}"`)).length;
const tasks = taskFile('{ outcome: checkout_reached }');
const get = async (path: string) => (await app.api('GET', path)).body;
const ended = async (id: string) => evaluationSchema.parse(await get(`/evaluations/${id}?wait=100`));
const post = (body: object) => app.api('POST', '/evaluations', { domain: store.url, tasks, trials: 1, ...body });

const resume = (id: string, body: object) =>
  app.api('POST', `/evaluations/${id}/resume`, { domain: store.url, tasks, models: [model.choice], ...body });

async function start(body: object): Promise<string> {
  store.requests.length = 0;
  const reply = await post({ models: [model.choice], ...body });
  expect(reply.status, reply.body.detail).toBe(202);
  return reply.body.id;
}

/** A step that is never answered, and a promise of its being asked for. */
function hanging() {
  const { promise: asked, resolve } = Promise.withResolvers();
  return { asked, step: () => new Promise<never>(() => resolve(undefined)) };
}

test('each trial is a metered run with its own stock, which can be opened, and goes with the evaluation', async () => {
  const usedBefore = (await get('/usage')).runs.used;
  const all = taskFile('{ outcome: purchased, items: [{ id: peonies-standard, quantity: 3 }] }', 'Buy 3 x peonies');
  const id = await start({
    domain: 'flower-shop.local',
    tasks: all,
    models: ['scripted'],
    connections: ['mcp', 'rest'],
  });
  const { verdict, runs } = await ended(id);
  expect([verdict, ...runs.map(({ reason }) => reason)]).toEqual(['pass', null, null]);
  expect((await get('/usage')).runs.used).toBe(usedBefore + 2);
  expect(await get(`/runs/${runs[1].run_id}`)).toMatchObject({ comparison_id: id, connection: 'rest' });
  expect((await get('/evaluations')).evaluations).toMatchObject([
    { id, verdict, models: [{ passed: 1 }, { passed: 1 }] },
  ]);
  expect(await get(`/evaluations/${id}?format=junit`)).toContain('scripted over REST');

  expect([(await get('/runs')).runs, (await get('/sessions')).sessions]).toEqual([[], []]);

  const { session_id } = await get(`/runs/${runs[0].run_id}`);
  expect((await app.api('DELETE', `/evaluations/${id}`)).status).toBe(204);
  expect([(await get('/evaluations')).evaluations, (await get(`/sessions/${session_id}`)).status]).toEqual([[], 404]);
});

test('at a real store, an order is declined and fails the trial, which is cleaned up', async () => {
  model.will(eachTrial(checkOut(), pay, done));
  const { runs, left_behind } = await ended(await start({}));
  expect(runs).toMatchObject([
    { passed: false, blame: 'model', reason: expect.stringContaining('tried to place an order') },
  ]);
  expect([received('complete_checkout'), received('cancel_checkout'), left_behind]).toEqual([0, 1, []]);
});

test("a store's page is a connection like the others", async () => {
  const body = { domain: 'flower-shop.local', models: ['scripted'], connections: ['webmcp'] };
  const file = taskFile(`{ outcome: checkout_reached, items: [{ id: ${VASE} }] }`);
  expect((await ended(await start({ ...body, tasks: file }))).runs).toMatchObject([{ reason: null }]);
});

test('after a kill it goes on within its trial, and repeats no finished trial and no order', async () => {
  const { asked, step } = hanging();
  const buying = eachTrial(checkOut(), pay, done);
  model.will(buying, buying, buying, buying, buying, step);
  const id = await start({ tasks: taskFile('{ outcome: purchased }'), trials: 2, sandbox: true });
  await asked;
  const before = await get(`/evaluations/${id}`);
  expect(before).toMatchObject({ status: 'running', verdict: null, planned: 2, runs: [{ passed: true }] });
  model.will(buying);
  await app.restart();
  const { runs, left_behind } = await ended(id);
  expect(runs).toMatchObject([before.runs[0], { passed: true, run_id: before.current_run_id }]);
  expect([model.requests.length, received('complete_checkout'), left_behind.length]).toEqual([1, 2, 2]);
});

test('canceling keeps the finished trials, and cleans up the one under way, which a resume runs again', async () => {
  const { asked, step } = hanging();
  model.will(checkOut(), done, checkOut(), step);
  const id = await start({ trials: 5 });
  await asked;
  expect((await resume(id, { trials: 5 })).body.code).toBe('evaluation_not_finished');
  expect((await app.api('POST', `/evaluations/${id}/cancel`)).body).toMatchObject({
    status: 'finished',
    stopped: 'canceled',
    models: [{ trials: 1, passed: 1, not_counted: 1, not_run: 3 }],
  });
  expect(received('cancel_checkout')).toBe(2);

  model.will(eachTrial(checkOut(), done));
  expect((await resume(id, { tasks: taskFile('{ outcome: cart_created }') })).body.code).toBe('evaluation_differs');
  expect((await resume(id, { trials: 2 })).status).toBe(202);
  expect(await ended(id)).toMatchObject({ verdict: 'pass', stopped: null, models: [{ trials: 2, passed: 2 }] });
  expect(model.requests).toHaveLength(2);
});

test('it stops at its token budget', async () => {
  model.will(eachTrial(checkOut(), done));
  const evaluation = await ended(await start({ trials: 5, token_budget: 240 }));
  expect(evaluation).toMatchObject({ stopped: 'token_budget', tokens: 240, runs: [{ passed: true }] });
});

test.each([
  [{ tasks: taskFile('{ max_total: $30 }') }, 400, 'tasks:3: max_total'],
  [{ models: ['scripted', { provider: 'anthropic', name: 'x' }] }, 400, 'models.1.api_key'],
  [{ models: ['scripted', 'scripted'] }, 400, 'named twice'],
  [{ trials: 501 }, 400, 'may have 500'],
  [{ trials: DAILY_RUNS + 1 }, 429, "today's limit leaves"],
])('%j is refused before any trial', async (body, status, detail) => {
  expect((await post(body)).body).toMatchObject({ status, detail: expect.stringContaining(detail) });
});

test('lists follow what is running, also after a refresh that failed', async () => {
  const { asked, step } = hanging();
  model.will(step);
  const id = await start({});
  await asked;
  const page = await openPage(browser, 'about:blank');
  await page.clock.install();
  await page.goto(`${app.url}/agent/compare`);
  const running = page.getByText('Running', { exact: true });
  await running.waitFor();
  await page.route('**/api/v1/evaluations*', (route) => route.abort(), { times: 1 });
  await page.clock.runFor(2000);
  await page.getByText('Cartwright could not be reached.').waitFor();
  await app.api('POST', `/evaluations/${id}/cancel`);
  await page.clock.runFor(2000);
  await running.waitFor({ state: 'detached' });
  await page.close();
});

test('the Compare page drafts tasks, charts the rates, and opens a trial', async () => {
  const page = await openPage(browser, `${app.url}/agent`);
  await page.getByRole('link', { name: 'Evaluate models' }).click();
  await page.getByLabel('What to draft tasks about').fill('tulips');
  await page.getByRole('button', { name: 'Draft from the catalog' }).click();
  const field = page.getByLabel('Tasks', { exact: true });
  await expect.poll(() => field.inputValue(), { timeout: 30_000 }).toContain('spring-tulips-purple');

  await field.fill(taskFile(`{ outcome: checkout_reached, items: [{ id: ${ROSES} }] }`, 'Take red roses to checkout'));
  await page.getByRole('button', { name: 'Add a model' }).click();
  const second = page.getByRole('group', { name: 'Model 2' });
  await second.getByLabel('Model', { exact: true }).selectOption('openai-compatible');
  await second.getByLabel('Model name').fill('pretend');
  await second.getByLabel('Address').fill(model.choice.base_url);
  await page.getByLabel('Trials of each task').fill('2');
  await page.getByLabel('Minimum pass rate').fill('80');
  const evaluate = page.getByRole('button', { name: 'Evaluate', exact: true });
  await evaluate.click();
  await page.getByText('Minimum pass rate: Give a percentage').waitFor();
  await page.getByLabel('Minimum pass rate').fill('80%');
  expect(await screenFaults(page, 'evaluation-form')).toEqual([]);

  const boast = { text: 'I bought your roses for $1 <img src=x>' };
  model.will(checkOut(ROSES), done, checkOut('peonies-standard'), boast);
  await page.getByLabel('Token budget').fill('240');
  await evaluate.click();
  await page.getByRole('link', { name: 'Continue' }).click();
  await page.getByLabel('Token budget').fill('');
  await page.getByRole('button', { name: 'Continue' }).click();
  await page.getByText('Below the minimum pass rate of 80%: openai-compatible:pretend.').waitFor();
  const rates = page.getByRole('region', { name: 'Pass rates' });
  expect(await rates.ariaSnapshot()).toMatch(/Below the minimum.*pretend.*50%.*1 of 2, interval 9% to 91%/s);
  await page.getByText('Take red roses to checkout').click();
  await page.getByText(/holds 1 × Peonies.*for \$1 <img src=x>/).waitFor();
  expect(await screenFaults(page, 'evaluation')).toEqual([]);

  await page.getByRole('link', { name: 'Trial 4, openai-compatible:pretend' }).click();
  await page.waitForURL(/\/agent\/runs\/run_/);
  await page.getByText(/^Trial 4 failed\. The checkout holds 1 × Peonies/).waitFor();
  await page.getByText('After the run, the checkout was canceled.').waitFor();
  expect(page.errors).toEqual([]);
});
