import { expect, onTestFinished, test } from 'vitest';
import { openPage } from '../support/browser.ts';
import { inspectorOn } from '../support/inspector.ts';
import { screenFaults } from '../support/screen-faults.ts';
import { sharedApp, sharedBrowser } from '../support/shared.ts';
import { paymentWith, readyCheckout } from '../support/store-client.ts';

const app = await sharedApp();
const browser = await sharedBrowser();

async function open(path: string, query: Record<string, string> = {}) {
  const viewport = { width: 1280, height: 900 };
  const page = await openPage(browser, `${app.url}${path}?${new URLSearchParams(query)}`, { viewport });
  onTestFinished(async () => {
    await page.context().close();
    expect(page.errors).toEqual([]);
  });
  return { page, ui: inspectorOn(page) };
}

test("a fallback shows the code that the banner names, and its fix, on a session's later calls too", async () => {
  const args = JSON.stringify({ catalog: { query: 'rose' } });
  const { page, ui } = await open('/', { store: 'rest-fallback.flower-shop.local', tool: 'search_catalog', args });
  await page.getByText('Look for tool_not_found.').waitFor();
  for (const attempts of [['mcp', 'rest'], ['rest']]) {
    const { exchanges } = await ui.send();
    expect([...new Set(exchanges.map(({ transport }) => transport))]).toEqual(attempts);
    await ui.reply.getByText('tool_not_found', { exact: true }).waitFor();
    await ui.reply.getByText(/^Fix Suspect negotiation first/).waitFor();
  }
  await page.getByText(/now uses REST for it\. tool_not_found: Suspect/).waitFor();
  await ui.events.getByText('tool_not_found').nth(1).waitFor();

  const label = ui.events.locator('.timeline-via').first();
  expect(await label.innerText()).toBe('PROFILE');
  const overflow = (cell: HTMLElement) => [cell.scrollWidth > cell.clientWidth, cell.offsetHeight > 26];
  expect(await label.evaluate(overflow)).toEqual([false, false]);
  expect(await screenFaults(page, 'fallback-cause')).toEqual([]);
});

test('a declined payment has no tick, and is:problem finds it', async () => {
  const store = 'flower-shop.local';
  const create = { domain: store, tool: 'create_checkout', arguments: { checkout: readyCheckout() } };
  const { id } = (await app.api('POST', '/inspect/call', create)).body.payload;
  const args = JSON.stringify({ id, checkout: paymentWith('tok_decline') });
  const { page, ui } = await open('/', { store, tool: 'complete_checkout', args, filter: 'is:problem' });
  await ui.send();
  await ui.reply.getByRole('img', { name: 'Turned down' }).waitFor();
  await ui.events.getByRole('option').filter({ hasText: 'payment_failed' }).click();
  await page.getByText('The store turned this down.').waitFor();
  for (const part of [ui.reply, ui.events])
    expect(await part.getByRole('img', { name: /Passed|Answered/ }).count()).toBe(0);
  expect(await screenFaults(page, 'declined')).toEqual([]);
});

test('a failed health check is headed by what is wrong', async () => {
  const { page } = await open('/', { store: 'rule-profile-cache-control.flower-shop.local' });
  await page.getByText('Audit it, and look for profile-cache-control.').waitFor();
  const heading = page.getByRole('region', { name: 'Health Check' }).locator('summary').first();
  expect(await heading.innerText()).toMatch(/^\s*(The profile has no Cache-Control header|Cache-Control is .*, which)/);
  await heading.click();
  expect(await screenFaults(page, 'health-heading')).toEqual([]);
});

test("an audit's downloads are named for its store and its time", async () => {
  const { id } = (await app.api('POST', '/audits', { domain: 'hotel.local', max_requests: 20 })).body;
  const { page } = await open(`/audit/${id}`);
  await page.getByRole('button', { name: 'Download' }).click();
  const [download] = await Promise.all([page.waitForEvent('download'), page.getByText('Markdown').click()]);
  expect(download.suggestedFilename()).toMatch(/^audit-hotel\.local-\d{4}-\d\d-\d\d-\d{6}\.md$/);
});
