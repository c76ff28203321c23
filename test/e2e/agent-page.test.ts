import type { Page } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { type App, startApp } from '../support/app.ts';
import { openPage, QUICK_BROWSER } from '../support/browser.ts';
import { inspectorOn } from '../support/inspector.ts';
import { calling, lastToolResult, type ModelServer, startModelServer } from '../support/model-servers.ts';
import { eventsOf } from '../support/model-wire-formats.ts';
import { runsOf } from '../support/runs.ts';
import { screenFaults } from '../support/screen-faults.ts';
import { startServer } from '../support/server.ts';
import { sharedBrowser } from '../support/shared.ts';
import { paymentWith, readyCheckout } from '../support/store-client.ts';
import { startTestStore } from '../support/test-store.ts';

const browser = await sharedBrowser();
let app: App;
let model: ModelServer;
const { run, start } = runsOf(() => app);

beforeAll(async () => {
  const settings = { ...QUICK_BROWSER, CARTWRIGHT_BROWSERS: '1', CARTWRIGHT_BROWSER_WAIT_MS: '4000' };
  [app, model] = await Promise.all([startApp(settings), startModelServer()]);
});
afterAll(() => Promise.all([app.stop(), model.close()]));

const open = (path: string) => openPage(browser, app.url + path);
const press = (page: Page, name: string | RegExp) => inspectorOn(page).press(name);
const reaches = (page: Page, status: string) => page.locator(`.run[data-status="${status}"]`).waitFor();
const stages = (page: Page) => page.locator('.funnel [data-reached="true"]').allTextContents();

async function chooseModel(page: Page, address: string) {
  await page.getByLabel('Model', { exact: true }).selectOption('openai-compatible');
  await page.getByLabel('Model name').fill('pretend');
  await page.getByLabel('Address', { exact: true }).fill(address);
}

test.each(['UCP · MCP', 'UCP · REST', 'Store page (WebMCP)'])('the script reaches checkout over %s', async (label) => {
  const page = await open('/agent');
  await page.getByLabel('Connection', { exact: true }).selectOption({ label });
  await press(page, 'Run');
  await reaches(page, 'finished');
  expect(await stages(page)).toEqual(['Search', 'Cart', 'Checkout']);
  expect(await page.locator('.workbench-bar').textContent()).toContain('Script (no model)');
  const transport = /MCP\)|REST|MCP/.exec(label)?.[0].replace('MCP)', 'webmcp').toLowerCase();
  expect(new Set(await page.locator('.call-step > header .tag').allTextContents())).toEqual(new Set([transport]));
  await page.locator('.offer-grid').first().getByText('Red Roses').first().waitFor();
  await page
    .getByRole('region', { name: 'Finish at the store' })
    .getByRole('link', { name: 'Continue at the store' })
    .waitFor();
  for (const kind of ['cart', 'checkout']) await page.locator(`.ticket[data-kind="${kind}"]`).waitFor();
  if (transport === 'mcp') expect(await screenFaults(page, 'agent-run')).toEqual([]);
  expect(page.errors).toEqual([]);
});

test('the script books the hotel', async () => {
  const page = await open('/agent?store=hotel.local');
  await press(page, /^Book a room/);
  await press(page, 'Run');
  await reaches(page, 'finished');
  expect(await stages(page)).toEqual(['Search', 'Checkout', 'Order']);
  expect(await screenFaults(page, 'agent-hotel')).toEqual([]);
});

test('a finished run offers the embedded checkout, takes a follow-up, replays, and opens a call in the Inspector', async () => {
  const page = await open(`/agent/runs/${(await run({})).id}`);
  await page.getByRole('button', { name: 'Open embedded checkout' }).waitFor();
  await press(page, 'Read the prompt');
  await page.getByRole('dialog').getByText('You are shopping for a person at flower-shop.local').waitFor();
  await page.keyboard.press('Escape');
  await page.getByLabel('Follow-up message').fill('Pay for it');
  await press(page, 'Send');
  await page.locator('.run[data-outcome="purchased"][data-status="finished"]').waitFor();

  expect(await stages(page)).toEqual(['Search', 'Cart', 'Checkout', 'Order']);
  await page.getByLabel('Follow-up message').fill('Find tulips');
  await press(page, 'Send');
  await page.locator('.run[data-outcome="checkout_reached"][data-status="finished"]').waitFor();
  expect(await page.locator('.run-ending').last().textContent()).toContain('Reached checkout');
  expect(await stages(page)).not.toContain('Order');

  await press(page, 'Replay');
  await expect.poll(() => stages(page)).toEqual([]);
  await press(page, 'Next step');
  await expect.poll(() => stages(page)).toEqual(['Search']);
  await page.reload();
  await page.getByRole('link', { name: 'Open in Inspector' }).click();
  await expect.poll(() => page.getByLabel(/^query/).inputValue(), { timeout: 30_000 }).toBe('roses');
  expect(page.errors).toEqual([]);
});

test("a model's words stream in once, and outlast a retry, a reload and a cancellation", async () => {
  const shown = Promise.withResolvers();
  const say = (text: string) => eventsOf('chat', { text, unfinished: true }).join('');
  const stalling = await startServer(async (_, response) => {
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    if (stalling.requests.length > 1) {
      response.write(say('Second try'));
      return new Promise(() => {});
    }
    response.write(say('First try'));
    await shown.promise;
    return response.end('data: {"error": {"message": "overloaded"}}\n\n');
  });
  const page = await open('/agent');
  await chooseModel(page, `${stalling.origin}/v1`);
  expect(await screenFaults(page, 'agent-form')).toEqual([]);
  await press(page, 'Run');
  const says = (text: string) =>
    expect.poll(() => page.locator('.markdown').allTextContents(), { timeout: 20_000 }).toEqual([text]);
  await says('First try');
  shown.resolve();
  await says('Second try');
  await page.reload();
  await says('Second try');
  await page.getByRole('tab', { name: 'Timeline' }).click();
  await page.getByRole('tab', { name: 'Conversation' }).click();
  await says('Second try');
  await press(page, 'Cancel run');
  await reaches(page, 'cancelled');
  await page.reload();
  await says('Second try');
  await Promise.all([page.context().close(), stalling.close()]);
});

test('a run that gave up shows its blame and evidence, and its Markdown loads and runs nothing', async () => {
  const picture = `${model.origin}/picture.png`;
  const text = [
    '## Sorry\n\nI tried **twice** &amp; `once` more:\n\n1. roses\n2. tulips',
    '| Item | Price |\n|---|---|\n| Roses | $35 |',
    `[Your bank](${model.origin}/pay) [Click](javascript:alert(1)) ![A rose](${picture}) <img src="${picture}">`,
  ].join('\n\n');
  const inventedCart = calling('create_cart', { cart: { line_items: [{ item: { id: 'rose-1' }, quantity: 1 }] } });
  model.will(calling('search_catalog', { catalog: { query: 'orchid' } }), inventedCart, { text });
  const page = await open(`/agent/runs/${(await run({ model: model.choice })).id}`);
  await page.getByText('Look at the model').waitFor();
  expect(await page.locator('.workbench-bar [role="status"]').textContent()).toBe("Model's fault");
  expect(await page.getByRole('list', { name: 'Evidence' }).innerText()).toMatch(
    /search_catalog.*was valid.*accepted.*create_cart.*not valid.*"rose-1".*refused/s,
  );
  const said = page.locator('.markdown');
  expect(await said.locator('strong, code, li, td').allTextContents()).toEqual([
    'twice',
    'once',
    'roses',
    'tulips',
    'Roses',
    '$35',
  ]);
  expect(await said.locator('a').evaluateAll((links) => links.map(({ href }) => href))).toEqual([
    `${model.origin}/pay`,
    picture,
  ]);
  expect(await said.textContent()).toContain(`Your bank (${new URL(model.origin).host})`);
  expect(await said.textContent()).toContain('<img src=');
  expect(await said.locator('img').count()).toBe(0);
  await page.getByRole('list', { name: 'Evidence' }).scrollIntoViewIfNeeded();
  expect(await screenFaults(page, 'agent-blame')).toEqual([]);
  expect(model.requests.map(({ path }) => path)).not.toContain('/picture.png');
});

test('a limit is read as people type it, or refused by name', async () => {
  const page = await open('/agent');
  await page.getByText('Limits, buyer context and purchases').click();
  await page.getByLabel('Most turns').fill('abc');
  await page.getByLabel('Most tokens').fill('1,500');
  await press(page, 'Run');
  await page.getByRole('alert').getByText('Most turns: Must be a whole number').waitFor();
  await page.getByLabel('Most turns').fill(' 1 ');
  const sent = page.waitForRequest((request) => request.method() === 'POST');
  await press(page, 'Run');
  expect((await sent).postDataJSON()).toMatchObject({ max_turns: 1, max_tokens: 1500 });
});

test('an order at a real store waits for the person', async () => {
  const store = await startTestStore();
  const complete = (request) =>
    calling('complete_checkout', { id: JSON.parse(lastToolResult(request)).id, checkout: paymentWith('tok_visa') });
  model.will(
    { text: 'I will set up a checkout.', ...calling('create_checkout', { checkout: readyCheckout() }) },
    complete,
    { text: 'Ordered.' },
  );
  const page = await open(`/agent/runs/${(await start({ domain: store.url, model: model.choice })).id}`);
  await page.getByText('This call may place a real order.').waitFor();
  expect(await screenFaults(page, 'agent-approval')).toEqual([]);
  expect(store.requests.filter(({ body }) => body.includes('"name":"complete_checkout"'))).toEqual([]);
  await press(page, 'Approve and send');
  await reaches(page, 'finished');
  expect(await stages(page)).toContain('Order');
  await Promise.all([page.context().close(), store.close()]);
});

test('a failed run says whose fault it was, also to a stranger with its link', async () => {
  model.will(calling('search_catalog', { catalog: { query: 'rose' } }));
  const failed = await run({ domain: 'internal-error.flower-shop.local', model: model.choice, max_turns: 2 });
  const page = await open(`/agent/runs/${failed.id}`);
  await page.getByText('Look at the store').waitFor();
  expect(await screenFaults(page, 'agent-failed')).toEqual([]);
  await page.getByRole('tab', { name: 'Timeline' }).click();
  await page.getByText('Model turn 2').waitFor();
  expect(await screenFaults(page, 'agent-timeline')).toEqual([]);
  await press(page, 'Share');
  await press(page, 'Make a link');
  const stranger = await openPage(browser, await page.getByRole('dialog').locator('pre').innerText());
  await stranger.getByText('search_catalog failed 2 times').waitFor();
  expect(await stranger.getByLabel('Follow-up message').count()).toBe(0);
});

test('two connections are compared side by side, and join the past runs', async () => {
  const page = await open('/agent');
  await press(page, 'Compare with another');
  await page.getByRole('group', { name: 'Run 2' }).getByLabel('Connection').selectOption('rest');
  await press(page, 'Compare 2 runs');
  await expect.poll(() => page.locator('.compare [data-status="finished"]').count(), { timeout: 60_000 }).toBe(2);
  expect(await page.getByRole('region', { name: 'Run 2' }).textContent()).toMatch(/UCP · REST.*Reached checkout/);
  expect(await screenFaults(page, 'agent-compare')).toEqual([]);
  await page.getByRole('link', { name: 'New run' }).click();
  await page.getByRole('region', { name: 'By model' }).getByText('Script (no model)').waitFor();
  await page.getByRole('link', { name: 'compared' }).nth(1).waitFor();
  await press(page, 'Compare with another');
  expect(await screenFaults(page, 'agent-home')).toEqual([]);
});

test('a store-page run waits for a browser, is refused when none comes free, and takes one task', async () => {
  const answer = Promise.withResolvers();
  model.will(() => answer.promise);
  const holder = await start({ connection: 'webmcp', model: model.choice });
  const page = await open('/agent');
  await page.getByLabel('Connection', { exact: true }).selectOption('webmcp');
  await press(page, 'Run');
  await page.getByText('Waiting for a browser').waitFor();
  await page
    .getByRole('alert')
    .getByText(/was not started.*browsers are still busy/)
    .waitFor();
  expect((await app.api('GET', '/runs?limit=1')).body.runs[0].id).toBe(holder.id);
  answer.resolve({ text: 'Done.' });
  await app.api('GET', `/runs/${holder.id}?wait=60`);
  expect((await app.api('POST', `/runs/${holder.id}/messages`, { text: 'More' })).body.code).toBe(
    'one_task_per_page_run',
  );
  expect(await run({ domain: 'no-model-context.flower-shop.local', connection: 'webmcp' })).toMatchObject({
    error_type: 'no_webmcp_tools',
    error: { blame: 'store' },
  });
});

test('a key saved in Settings is offered to runs', async () => {
  const page = await open('/settings/model-keys');
  await page.getByLabel('API key').fill('sk-test-abcdefghijklmnop-wxyz');
  await press(page, 'Save the key');
  await page.getByText('••••wxyz').waitFor();
  expect(await screenFaults(page, 'model-keys')).toEqual([]);
  await page.goto(`${app.url}/agent`);
  await page.getByLabel('Model', { exact: true }).selectOption('openai');
  await page.getByPlaceholder('Saved key …wxyz').waitFor();
});
