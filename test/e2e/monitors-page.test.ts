import { afterAll, beforeAll, expect, it } from 'vitest';
import { openPage } from '../support/browser.ts';
import { type ChangeableStore, startChangeableStore } from '../support/changeable-store.ts';
import { eventually } from '../support/eventually.ts';
import { screenFaults } from '../support/screen-faults.ts';
import { startServer, type TestServer } from '../support/server.ts';
import { sharedApp, sharedBrowser } from '../support/shared.ts';

const app = await sharedApp();
const browser = await sharedBrowser();
let store: ChangeableStore;
let receiver: TestServer;

beforeAll(async () => {
  [store, receiver] = await Promise.all([startChangeableStore(), startServer(() => ({}))]);
});
afterAll(() => Promise.all([store.close(), receiver.close()]));

it('makes a monitor, and shows its history, alerts, badge and status page', async () => {
  const page = await openPage(browser, `${app.url}/monitors`);
  await page.getByLabel('Store', { exact: true }).fill(store.host);
  await page.getByLabel('Webhook for alerts').fill('nowhere');
  await page.getByRole('button', { name: 'Start monitoring' }).click();
  await page.getByText('Give the whole address').waitFor();
  expect(await screenFaults(page, 'monitors-new')).toEqual([]);
  await page.getByLabel('Webhook for alerts').fill(receiver.origin);
  await page.keyboard.press('Enter');

  const history = page.getByRole('region', { name: 'History' });
  await history.getByText('First check').waitFor();
  await page.getByText(/^whsec_/).waitFor();
  store.tools.pop();
  await page.getByRole('button', { name: 'Check now' }).click();
  await history.getByText('The tool get_cart was removed.').waitFor();
  store.down = true;
  await page.getByRole('button', { name: 'Check now' }).click();
  await history.getByRole('img', { name: 'Down' }).waitFor();
  // A check answers without waiting for its alert, and a test alert would overtake that.
  await eventually(() => expect(receiver.requests).toHaveLength(2));
  await page.getByRole('button', { name: 'Send a test' }).click();
  await page.getByText('The test was delivered').waitFor();
  expect(receiver.requests.map(({ json }) => json.type)).toEqual(['breaking_change', 'down', 'test']);
  // Not `waitForFunction`: from its second look it evaluates text in the page, which our content policy forbids.
  const badge = page.getByRole('img', { name: 'Status badge' });
  await eventually(async () => expect(await badge.evaluate((image) => image.naturalWidth)).toBeGreaterThan(0));
  expect(await screenFaults(page, 'monitor')).toEqual([]);

  await page.getByRole('alert').getByRole('link', { name: 'Read the report' }).click();
  await page.getByRole('button', { name: 'Show the exchange' }).click();
  await page.getByText('Down for repairs.').waitFor();
  expect(await screenFaults(page, 'monitor-report')).toEqual([]);
  await page.getByRole('link', { name: 'Open the monitor' }).click();

  const statusPath = await page.getByRole('link', { name: 'Open the status page' }).getAttribute('href');
  const status = await openPage(browser, app.url + statusPath);
  await status.getByText('Down', { exact: true }).waitFor();
  expect(await screenFaults(status, 'monitor-status')).toEqual([]);
  await page.getByRole('button', { name: 'Switch off' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Switch off' }).click();
  await page.getByText('Nothing about this monitor is public').waitFor();
  await status.reload();
  await status.getByText('There is no status page here').waitFor();
  expect([...page.errors, ...status.errors]).toEqual([]);
});

it('monitors a store in one click from the Inspector', async () => {
  const page = await openPage(browser, `${app.url}/?store=flower-shop.local`);
  await page.getByRole('button', { name: 'Monitor this store' }).click();
  await page.getByText('First check').waitFor();
  await page.getByRole('link', { name: 'Monitors' }).click();
  await page.getByRole('listitem').filter({ hasText: 'flower-shop.local' }).getByText('100%').waitFor();
  expect(await screenFaults(page, 'monitors')).toEqual([]);
  expect(page.errors).toEqual([]);
});

it('keeps the form through a refresh that fails, and asks before it forgets a store', async () => {
  const settings = { domain: 'vague-tools.flower-shop.local', depth: 'tools', interval_minutes: 60 };
  const { id } = (await app.api('POST', '/monitors', settings)).body;
  await app.api('POST', `/monitors/${id}/run`);
  const page = await openPage(browser, 'about:blank');
  await page.clock.install();
  await page.goto(`${app.url}/monitors/${id}`);
  const history = page.getByRole('region', { name: 'History' });
  await history
    .getByText(/description/)
    .first()
    .waitFor();
  await page.getByRole('button', { name: 'Edit' }).click();
  const field = page.getByLabel('Store', { exact: true });
  await field.fill('hotel.local');

  await page.route(`**/api/v1/monitors/${id}`, (route) => route.abort(), { times: 1 });
  await page.clock.fastForward(30_000);
  await page.getByText('Cartwright could not be reached').waitFor();
  expect(await field.inputValue()).toBe('hotel.local');

  await page.getByRole('button', { name: 'Save' }).click();
  await page.getByRole('button', { name: 'Delete the history' }).click();
  await page.getByRole('heading', { name: 'hotel.local' }).waitFor();
  await history.getByText('First check').waitFor();
  expect(await history.getByRole('listitem').count()).toBe(1);
  expect(await page.getByText('Cartwright could not be reached').count()).toBe(0);

  // What is gone is not shown as if it were there.
  await app.api('DELETE', `/monitors/${id}`);
  await page.getByRole('button', { name: 'Check now' }).and(page.locator('[aria-busy=false]')).waitFor();
  await eventually(async () => {
    await page.clock.fastForward(30_000);
    expect(await history.count()).toBe(0);
  });
  expect(page.errors).toEqual([]);
});
