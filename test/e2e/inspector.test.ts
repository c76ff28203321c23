import { readFileSync } from 'node:fs';
import { afterEach, expect, onTestFinished, test } from 'vitest';
import { openPage } from '../support/browser.ts';
import { heldStore } from '../support/held-store.ts';
import { inspectorOn } from '../support/inspector.ts';
import { screenFaults } from '../support/screen-faults.ts';
import { startServer } from '../support/server.ts';
import { sharedApp, sharedBrowser } from '../support/shared.ts';
import { startTestStore } from '../support/test-store.ts';

const app = await sharedApp();
const browser = await sharedBrowser();
const pages: Awaited<ReturnType<typeof openPage>>[] = [];

afterEach(async () => {
  for (const page of pages.splice(0)) {
    await page.context().close();
    expect(page.errors).toEqual([]);
  }
});

async function open(path: string, query: Record<string, string> = {}) {
  const url = new URL(path, app.url);
  url.search = new URLSearchParams(query).toString();
  const page = await openPage(browser, url.href, { permissions: ['clipboard-read', 'clipboard-write'] });
  pages.push(page);
  return { page, ui: inspectorOn(page) };
}

const oneBouquet = JSON.stringify({ cart: { line_items: [{ item: { id: 'sunflowers-classic' }, quantity: 1 }] } });

test('buys flowers over MCP, reloads into the same view, and shares it masked', { timeout: 280_000 }, async () => {
  const { page, ui } = await open('/');
  const pill = page.getByRole('button', { name: 'flower-shop.local test store' });
  await pill.waitFor();
  expect(await screenFaults(page, 'welcome')).toEqual([]);
  await pill.click();

  await ui.pick('search_catalog');
  await ui.fill({ '$.catalog.query': 'sunflowers' });
  await ui.send();

  await ui.pick('create_checkout');
  await ui.press('Add line_items');
  await ui.press('Sunflowers: Classic');
  await ui.press('Add buyer');
  await ui.fill({ '$.checkout.buyer.email': 'buyer@example.com' });
  for (const group of ['fulfillment', 'methods', 'destinations']) await ui.press(`Add ${group}`);
  const address = {
    street_address: '1 Example Street',
    address_locality: 'Springfield',
    address_region: 'IL',
    postal_code: '62701',
    address_country: 'US',
  };
  for (const [name, value] of Object.entries(address))
    await ui.field(`$.checkout.fulfillment.methods[0].destinations[0].${name}`).fill(value);
  await ui.press('Add groups');
  await ui.fill({ '$.checkout.fulfillment.methods[0].groups[0].selected_option_id': 'standard' });
  const { payload: checkout } = await ui.send();
  expect(checkout.status).toBe('ready_for_complete');
  await ui.held.getByText('1 × Sunflowers').waitFor();
  expect(await ui.held.getByRole('timer').textContent()).toMatch(/h \d+ min left/);
  expect(await screenFaults(page, 'inspector')).toEqual([]);

  await ui.pick('complete_checkout');
  await ui.press(checkout.id);
  const key = ui.field('$.meta["idempotency-key"]');
  const firstKey = await key.inputValue();
  expect(firstKey).toMatch(/^[0-9a-f-]{36}$/);
  await ui.press('Add instruments');
  await ui.press('test_card');
  await ui.press('Add credential');
  const card = '$.checkout.payment.instruments[0]';
  await ui.fill({
    [`${card}.id`]: 'card_1',
    [`${card}.type`]: 'card',
    [`${card}.credential.type`]: 'token',
    [`${card}.credential.token`]: 'tok_visa',
  });
  expect((await ui.send()).payload.status).toBe('completed');
  expect(await key.inputValue()).not.toBe(firstKey);
  await ui.held.getByText('closed').waitFor();

  await ui.events.getByText('Order webhook').click();
  await ui.events.getByText('signature verified').waitFor();
  expect(await screenFaults(page, 'webhook')).toEqual([]);

  await ui.events.getByText('create_checkout').click();
  await ui.tab('Request');
  await ui.press('Copy as curl');
  expect(await page.evaluate('navigator.clipboard.readText()')).toMatch(/^curl .*create_checkout/s);

  await page.reload();
  await ui.reply.getByRole('status').getByText('completed').waitFor();
  await page.getByRole('region', { name: 'Event 4' }).waitFor();
  expect(await ui.field(`${card}.handler_id`).inputValue()).toBe('test_card');
  expect(await ui.field(`${card}.credential.token`).inputValue()).not.toContain('masked');
  await ui.held.getByText('closed').waitFor();
  expect((await app.api('GET', `/sessions/${ui.param('session')}`)).body.event_count).toBe(6);
  expect(await screenFaults(page, 'inspector-event')).toEqual([]);

  await ui.press('Share');
  await ui.press('Make a link');
  const link = (await page.getByRole('dialog').locator('pre').textContent()) ?? '';
  expect(await screenFaults(page, 'share-dialog')).toEqual([]);
  const stranger = await open(link);
  await stranger.ui.events.getByText('create_checkout').click();
  await stranger.ui.tab('Request');
  await stranger.ui.press('Raw');
  const shown = await stranger.page.locator('main').textContent();
  expect(shown).toMatch(/flower-shop\.local.*sunflowers-classic/s);
  expect(await stranger.page.locator('.totals').first().innerText()).toMatch(/^Subtotal/);
  expect(shown).not.toMatch(/buyer@example\.com|1 Example Street|Send again|Forget/);
  expect(await stranger.page.context().cookies()).toEqual([]);
  expect(await screenFaults(stranger.page, 'share')).toEqual([]);

  await ui.press('Revoke the link');
  await page.getByRole('button', { name: 'Make a link' }).waitFor();
  await stranger.page.reload();
  await stranger.page.getByText('This link no longer works').waitFor();
});

test('a hold turns stale when it expires, with no call made', async () => {
  const { ui } = await open('/', { store: 'short-expiry.flower-shop.local', tool: 'create_cart', args: oneBouquet });
  expect((await ui.send()).hold.status).toBe('live');
  await ui.held.getByText('stale · expired').waitFor();
  await ui.events.getByText('Cart expired').waitFor();
});

test('at a real store: headers go along, Forget sends nothing, and an order waits for a yes', async () => {
  const store = await startTestStore();
  try {
    const { page, ui } = await open('/');
    await page.getByLabel('Domain or endpoint').fill(store.url);
    await ui.press('Headers');
    await page.getByLabel('Extra headers').fill('not a header');
    await ui.press('Connect');
    await page.getByText('Line 1 is not a header').waitFor();
    await page.getByLabel('Extra headers').fill('X-Preview-Key: preview-secret');
    await ui.press('Connect');

    await ui.pick('create_cart');
    await ui.tab('JSON');
    await ui.editor.fill(oneBouquet);
    await ui.tab('Form');
    expect(await ui.field('$.cart.line_items[0].item.id').inputValue()).toBe('sunflowers-classic');
    await ui.send();
    expect(store.requests.at(-1)?.headers['x-preview-key']).toBe('preview-secret');

    store.requests.length = 0;
    await ui.press('Forget');
    await ui.held.getByText('Nothing is held').waitFor();
    await ui.pick('complete_checkout');
    await ui.fill({ '$.id': 'chk_unknown' });
    await ui.press('Send');
    await page.getByRole('dialog', { name: 'Place a real order?' }).waitFor();
    await ui.press('Cancel');
    expect(store.requests).toEqual([]);
    await ui.press('Send');
    await ui.send(() => ui.press('Place the order'));
    expect(store.requests.filter(({ body }) => body.includes('complete_checkout'))).toHaveLength(1);
  } finally {
    await store.close();
  }
});

test('a fallback shows under its call, is remembered, and can be reset', async () => {
  const args = JSON.stringify({ catalog: { query: 'rose' } });
  const { page, ui } = await open('/', { store: 'mcp-down.flower-shop.local', transport: 'mcp' });
  await page.getByRole('button', { name: 'Try again' }).waitFor();
  expect(await screenFaults(page, 'failure')).toEqual([]);

  await page.goto(
    `${app.url}/?${new URLSearchParams({ store: 'rest-fallback.flower-shop.local', tool: 'search_catalog', args })}`,
  );
  await ui.send();
  await ui.reply.getByText('Fell back to REST.').waitFor();
  await ui.events.getByRole('option').last().getByText('/catalog/search').waitFor();
  expect(await screenFaults(page, 'fallback')).toEqual([]);
  await ui.press('Try MCP again');
  await ui.events.getByText('Fallbacks reset').waitFor();
});

test('invalid arguments are flagged and still sent, and a later good call recovers them', async () => {
  const { page, ui } = await open('/', { store: 'flower-shop.local', tool: 'create_cart', args: oneBouquet });
  await ui.fill({ '$.cart.line_items[0].quantity': 'two' });
  await ui.form.getByText(/^quantity must be an integer/).waitFor();
  expect((await ui.send()).failure.code).toBe('invalid_arguments');
  await ui.fill({ '$.cart.line_items[0].quantity': '2' });
  await ui.send();
  await ui.events.getByText('recovered').waitFor();

  await page.getByLabel('Filter the timeline').fill('is:failed');
  await page.getByText('1 of 4 events').waitFor();
  await ui.events.getByText('create_cart').click();
  expect((await ui.send(() => ui.press('Send again'))).failure.code).toBe('invalid_arguments');
  await ui.tab('JSON');
  await ui.editor.getByText('"quantity"').waitFor();
  expect(await screenFaults(page, 'json-editor')).toEqual([]);
});

test('the buyer context goes to the store, and the rail says how it was answered', async () => {
  const { page, ui } = await open('/', { store: 'flower-shop.local', tool: 'search_catalog' });
  await ui.fill({ '$.catalog.query': 'rose' });
  for (const [label, value, answer] of [
    ['Country', 'DE', 'EUR, the local currency of DE.'],
    ['Currency', 'JPY', 'EUR, not the JPY asked for.'],
  ]) {
    await ui.press(/Edit the buyer context/);
    await page.getByLabel(label, { exact: true }).fill(value);
    await ui.press('Apply');
    await ui.send();
    await page.getByText(`flower-shop.local answered in ${answer}`).waitFor();
  }
});

test('a form outlives tabs and a reload, less its card data, and Send again repeats a call as it was', async () => {
  const { page, ui } = await open('/', { store: 'flower-shop.local', tool: 'search_catalog' });
  const sentBy = async (act?: () => Promise<void>) =>
    JSON.parse((await ui.send(act)).exchanges.at(-1).request.body).params.arguments;
  await ui.press(/Edit the buyer context/);
  await page.getByLabel('Currency', { exact: true }).fill('EUR');
  await ui.press('Apply');
  await ui.fill({ '$.catalog.query': 'rose 4242 4242 4242 4242' });
  await page.getByLabel('Exactly as typed').check();
  await ui.tab('Profile');
  await ui.tab('Tools');
  expect(await ui.field('$.catalog.query').inputValue()).toBe('rose 4242 4242 4242 4242');
  expect(await page.evaluate('JSON.stringify(sessionStorage)')).not.toContain('4242 4242');
  await page.reload();
  expect(await sentBy()).toEqual({ meta: {}, catalog: { query: 'rose ' } });
  await page.getByLabel('Exactly as typed').uncheck();
  expect((await sentBy()).catalog.context).toEqual({ currency: 'EUR' });

  await ui.press(/Edit the buyer context/);
  await page.getByLabel('Currency', { exact: true }).fill('USD');
  await ui.press('Apply');
  await app.api('PATCH', '/settings', { buyer_context: { language: 'de' } });
  await ui.events.getByText('search_catalog').nth(1).click();
  const again = await sentBy(() => ui.press('Send again'));
  await app.api('PATCH', '/settings', { buyer_context: {} });
  expect(again.catalog.context).toEqual({ currency: 'EUR' });
  await ui.events.getByText('search_catalog').first().click();
  expect(await sentBy(() => ui.press('Send again'))).toEqual({ meta: {}, catalog: { query: 'rose ' } });
  await page.getByRole('link', { name: 'Edit', exact: true }).click();
  await page.getByRole('checkbox', { name: 'Exactly as typed', checked: true }).waitFor();

  await page.getByLabel('Domain or endpoint').fill('hotel.local');
  await ui.press('Connect');
  await ui.tools.getByText('search_properties').waitFor();
  await expect
    .poll(async () => (await app.api('GET', '/sessions')).body.sessions[0].merchant, { timeout: 30_000 })
    .toBe('hotel.local');
  await page.getByRole('link', { name: 'Sessions' }).click();
  await page.getByRole('link', { name: 'flower-shop.local, hotel.local', exact: true }).waitFor();
});

test('the forms of other pages keep what was typed, and a refusal names the field as the form does', async () => {
  const { page, ui } = await open('/agent');
  const go = (name: string) => page.getByRole('link', { name, exact: true }).click();
  await page.getByLabel('Task', { exact: true }).fill('   ');
  await page.getByText('Limits, buyer context and purchases').click();
  await page.getByLabel('Most turns').fill('0');
  await page.getByLabel('Place real orders without asking me').check();
  await go('Tests');
  await page.getByLabel('Scenario', { exact: true }).fill('name: Mine');
  await go('Audit');
  await page.getByText('Options', { exact: true }).click();
  await page.getByLabel('Item id').fill('rose-1');
  await page.reload();
  await page.getByLabel('Item id').waitFor();
  expect(await page.getByLabel('Item id').inputValue()).toBe('rose-1');
  await go('Tests');
  expect(await page.getByLabel('Scenario', { exact: true }).inputValue()).toBe('name: Mine');
  await go('Agent');
  expect(await page.getByLabel('Place real orders without asking me').isChecked()).toBe(false);
  await ui.press('Run');
  await page.getByText('Task: Must not be blank').waitFor();
  await page.getByText('Most turns: Must be at least 1').waitFor();
  expect(await screenFaults(page, 'refused-fields')).toEqual([]);
});

test('changed arguments sent during a call go after it, under a key of their own', async () => {
  const store = await heldStore((text) => text.includes('"create_cart"'));
  const args = JSON.stringify({ ...JSON.parse(oneBouquet), meta: { 'idempotency-key': crypto.randomUUID() } });
  const { ui } = await open('/', { store: store.url, tool: 'create_cart', args });
  await ui.press('Send');
  await store.reached;
  await ui.press('Send');
  await ui.fill({ '$.cart.line_items[0].quantity': '3' });
  await ui.press('Send');
  store.release();
  await ui.held.getByText('3 × Sunflowers').waitFor();
  expect(store.requests.filter(({ body }) => body.includes('"create_cart"'))).toHaveLength(2);
});

test('a broken shop is found by its symptom, and its schema report leads to the tools at fault', async () => {
  const { page, ui } = await open('/');
  await ui.press(/^All \d+$/);
  await page.getByLabel('Search the broken shops').fill('no descriptions');
  expect(await screenFaults(page, 'broken-shops')).toEqual([]);
  await page.getByRole('link', { name: 'vague-tools' }).click();
  await page.getByRole('tab', { name: 'Schema quality Grade F' }).click();
  const cause = page.locator('details', { has: page.getByText('description_missing', { exact: true }) });
  expect(await screenFaults(page, 'schema-quality')).toEqual([]);
  await cause.getByRole('button', { name: 'create_cart' }).click();
  await page.getByRole('heading', { name: 'create_cart' }).waitFor();

  await ui.press('REST');
  await ui.tab('Tools');
  await ui.form.waitFor();
  expect(
    await page
      .locator('.stage')
      .getByRole('img', { name: /^Grade/ })
      .count(),
  ).toBe(0);

  const left = page.url();
  await page.getByRole('link', { name: 'Audit', exact: true }).click();
  expect(await page.getByLabel('Store', { exact: true }).inputValue()).toBe('vague-tools.flower-shop.local');
  await page.getByRole('link', { name: 'Inspector', exact: true }).click();
  expect(page.url()).toBe(left);
});

test('an A2A address is shown and never contacted, and a dropped profile is graded', async () => {
  const version = '2026-04-08';
  const profileAt = (origin: string) => ({
    ucp: {
      version,
      services: { 'dev.ucp.shopping': [{ version, transport: 'a2a', endpoint: `${origin}/agent-card.json` }] },
      capabilities: {},
    },
  });
  const store = await startServer(({ origin }) => profileAt(origin));
  onTestFinished(store.close);
  const { page } = await open('/', { store: store.origin });
  await page.getByText('Cartwright does not connect to it').waitFor();
  expect(await page.locator('.stage pre').textContent()).toBe(`${store.origin}/agent-card.json`);

  await page.getByRole('link', { name: 'New session' }).click();
  await page.getByRole('button', { name: 'hotel.local' }).waitFor();
  const dataTransfer = await page.evaluateHandle(
    (text) => {
      const dropped = new DataTransfer();
      dropped.items.add(new File([text], 'ucp.json'));
      return dropped;
    },
    JSON.stringify(profileAt(store.origin)),
  );
  await page.dispatchEvent('main', 'drop', { dataTransfer });
  await page.getByRole('heading', { name: 'To fix' }).waitFor();
  expect(new Set(store.requests.map(({ path }) => path))).toEqual(new Set(['/.well-known/ucp']));
});

test('grades a pasted profile, then lists, exports and deletes its session', async () => {
  const { page, ui } = await open('/');
  await ui.press('Paste a profile');
  await page.getByLabel('The text of').fill('{"ucp": {"version": "2026-04-08", "services": {}}}');
  await ui.press('Grade it');
  await page.getByRole('region', { name: 'Health Check' }).getByRole('img', { name: 'Grade F' }).waitFor();
  expect(await screenFaults(page, 'manifest')).toEqual([]);
  const id = ui.param('session');

  await ui.press('Export');
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('link', { name: /^JSON/ }).click(),
  ]);
  expect(JSON.parse(readFileSync(await download.path(), 'utf8')).events).toMatchObject([{ type: 'discover' }]);

  await expect
    .poll(async () => (await app.api('GET', '/sessions')).body.sessions[0].event_count, { timeout: 30_000 })
    .toBe(1);
  await page.getByRole('link', { name: 'Sessions' }).click();
  const row = page.getByRole('row').filter({ has: page.locator(`a[href="/?session=${id}"]`) });
  await row.getByRole('button', { name: 'Delete Pasted profile' }).click();
  await ui.press('Delete session');
  await row.waitFor({ state: 'detached' });
  expect(await screenFaults(page, 'sessions')).toEqual([]);
  await page.goto(`${app.url}/?session=${id}`);
  await page.getByText('This session is not here').waitFor();
});
