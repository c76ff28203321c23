import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { openPage } from '../support/browser.ts';
import { fillTimeline, inspectorOn, recordMessage, serveTools, tabTo } from '../support/inspector.ts';
import { screenFaults } from '../support/screen-faults.ts';
import { sharedApp, sharedBrowser } from '../support/shared.ts';

const app = await sharedApp();
const browser = await sharedBrowser();

test('opening a store takes at most 80 KB of gzipped script, under a strict content policy', async () => {
  const page = await openPage(browser, `${app.url}/?store=flower-shop.local`);
  await inspectorOn(page).form.waitFor();
  const fetched = await page.evaluate(() => performance.getEntriesByType('resource').map(({ name }) => name));
  const scripts = await Promise.all(
    fetched.filter((url) => url.endsWith('.js')).map(async (url) => gzipSync(await (await fetch(url)).text())),
  );
  const bytes = scripts.reduce((sum, script) => sum + script.length, 0);
  expect(bytes).toBeGreaterThan(10_000);
  expect(bytes).toBeLessThanOrEqual(80_000);

  const policy = (await fetch(`${app.url}/sessions`)).headers.get('content-security-policy');
  expect(policy).toContain("script-src 'self';");
  expect(policy).not.toContain('unsafe');
  expect(page.errors).toEqual([]);
});

test('connecting, calling and reading the timeline need no mouse, also at 390 px', async () => {
  const page = await openPage(browser, app.url, { viewport: { width: 390, height: 844 } });
  const ui = inspectorOn(page);
  await tabTo(page, page.getByLabel('Domain or endpoint'));
  await page.keyboard.type('flower-shop.local\n');
  await tabTo(page, ui.tools);
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('Home');
  await tabTo(page, ui.field('$.catalog.query'));
  await page.keyboard.type('rose/?');
  const { exchanges } = await ui.send(() => page.keyboard.press('Control+Enter'));
  expect(exchanges.at(-1).request.body).toContain('"query":"rose/?"');

  await ui.events.getByText('search_catalog').waitFor();
  await tabTo(page, ui.events);
  await page.keyboard.press('End');
  const event = page.getByRole('region', { name: 'Event 3' });
  await tabTo(page, event.getByRole('tab', { name: 'Response' }));
  await page.keyboard.press('ArrowRight');
  await event.getByText(/^POST http/).waitFor();
  await page.keyboard.press('Escape');
  await event.waitFor({ state: 'detached' });

  await page.keyboard.press('?');
  await page.getByRole('dialog').getByText('Send the call').waitFor();
  await page.keyboard.press('Escape');
  await page.keyboard.press('/');
  await page.keyboard.type('discover');
  await page.getByText('1 of 3 events').waitFor();
});

test('a chosen theme wins over the system, and outlives a reload', async () => {
  const page = await openPage(browser, app.url, { colorScheme: 'dark' });
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const dark = await background();
  await page.getByRole('button', { name: /Switch to light/ }).click();
  await page.reload();
  expect(await background()).not.toBe(dark);
});

test('of 1,000 tools only those in view are drawn, and their text stays text', async () => {
  const description = '<img src=x onerror=alert(1)> finds things';
  const tree = { type: 'object', properties: { name: { type: 'string' }, child: { $ref: '#' } }, required: ['child'] };
  const server = await serveTools(
    Array.from({ length: 1000 }, (_, index) => ({ name: `find_${index}`, description, inputSchema: tree })),
  );
  const page = await openPage(browser, `${app.url}/?endpoint=${server.origin}/mcp`);
  const ui = inspectorOn(page);
  await ui.tools.press('End');
  await page.getByRole('heading', { name: 'find_999' }).waitFor();
  await ui.tools.getByText('find_999').waitFor();
  expect(await ui.tools.getByRole('option').count()).toBeLessThan(60);
  for (let repeats = 0; repeats < 300; repeats++) await page.keyboard.down('ArrowUp');
  await page.keyboard.up('ArrowUp');
  await page.getByRole('heading', { name: 'find_699' }).waitFor();
  await page.getByText(description).waitFor();
  expect(await page.locator('main img').count()).toBe(0);
  await ui.tab('Schema');
  expect(await screenFaults(page, 'many-tools')).toEqual([]);
  expect(page.errors).toEqual([]);
  await Promise.all([page.context().close(), server.close()]);
});

test('of 5,000 events only those in view are drawn, and the timeline resumes after a restart', {
  timeout: 280_000,
}, async () => {
  const id = await fillTimeline(app, 5000);
  const page = await openPage(browser, `${app.url}/?session=${id}`);
  const ui = inspectorOn(page);
  await ui.events.getByText('5000', { exact: true }).waitFor();
  expect(await ui.events.getByRole('option').count()).toBeLessThan(60);

  await app.restart();
  await recordMessage(app, id, 'ec.complete');
  await ui.events.getByText('ec.complete').waitFor();
  await page.getByText('5,001 events').waitFor();
  await ui.events.press('Home');
  await page.getByRole('region', { name: 'Event 1', exact: true }).waitFor();
});

test('local mode has settings and an API reference, and no sign-up anywhere', async () => {
  const page = await openPage(browser, `${app.url}/sign-up`);
  await page.getByText('No account is needed').waitFor();
  await page.getByRole('link', { name: 'Settings' }).click();
  await page.getByLabel('Country').waitFor();
  expect(await page.getByRole('link', { name: /^(Sign|Account|Workspace)/ }).count()).toBe(0);
  expect(await screenFaults(page, 'settings')).toEqual([]);
  await page.getByRole('link', { name: "Today's usage" }).click();
  await page.getByText('with no limit').first().waitFor();

  await page.getByRole('link', { name: 'API', exact: true }).click();
  await page.getByRole('button', { name: '/inspect/discover' }).click();
  await page.reload();
  const curl = await page.locator('pre').textContent();
  const [, url = '', body] = /^curl "(\S+)".*--json '(.*)'$/s.exec(curl ?? '') ?? [];
  const headers = { authorization: `Bearer ${app.token}`, 'content-type': 'application/json' };
  expect(await (await fetch(url, { method: 'POST', headers, body })).json()).toMatchObject({ ok: true });
  expect(await screenFaults(page, 'reference')).toEqual([]);
  expect(page.errors).toEqual([]);
});
