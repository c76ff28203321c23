import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { openPage } from '../support/browser.ts';
import { inspectorOn } from '../support/inspector.ts';
import { serveShop } from '../support/members.ts';
import { screenFaults } from '../support/screen-faults.ts';
import { sharedApp, sharedBrowser } from '../support/shared.ts';

const app = await sharedApp();
const browser = await sharedBrowser();

const press = (page: Page, name: string | RegExp) => inspectorOn(page).press(name);

// Not the address that the launcher prints, which a sign-in must not depend on.
const origin = () => app.url.replace('localhost', '127.0.0.1');

function searchAt(store: string) {
  const query = new URLSearchParams({
    store,
    transport: 'mcp',
    tool: 'search_catalog',
    args: '{"catalog":{"query":"rose"}}',
  });
  return openPage(browser, `${origin()}/?${query}`);
}

test('a refusal leads to consent, denied and then given, to a working call, and to revoking', async () => {
  const page = await searchAt('members-only.flower-shop.local');
  await press(page, 'Send');
  await press(page, 'Connect to this store');
  expect(await screenFaults(page, 'connect-dialog')).toEqual([]);
  await press(page, 'Start sign-in');
  await page.getByText('Registered as').waitFor();
  expect(await screenFaults(page, 'connect-handshake')).toEqual([]);
  await press(page, /^Continue to stores\.localhost/);
  await page.getByRole('heading', { name: 'Link your membership' }).waitFor();
  expect(await screenFaults(page, 'connect-consent')).toEqual([]);

  await press(page, 'Deny');
  await page.getByText('auth · consent_denied').waitFor();
  expect(await screenFaults(page, 'connect-denied')).toEqual([]);
  for (const button of ['Try again', 'Start sign-in', /^Continue to/, 'Allow']) await press(page, button);
  await page.getByText('Got a bearer token').waitFor();
  expect(page.url()).toBe(`${origin()}/connect/callback`);

  await page.getByRole('link', { name: 'Back to where you were' }).click();
  await page.getByText('Connected since this refusal').waitFor();
  expect(await page.getByRole('button', { name: 'Connect to this store' }).count()).toBe(0);
  const answered = page.waitForResponse('**/inspect/call');
  await press(page, 'Send');
  expect(await (await answered).json()).toMatchObject({ ok: true });
  const inspector = page.url();

  await page.goto(`${origin()}/settings/connections`);
  await page.getByText('Sent only to').waitFor();
  expect(await screenFaults(page, 'connect-settings')).toEqual([]);
  await press(page, 'Revoke');
  await press(page, 'Revoke connection');
  await page.getByText('No connections yet').waitFor();
  await page.goto(inspector);
  await press(page, 'Send');
  await page.getByRole('button', { name: 'Connect to this store' }).waitFor();
  expect(page.errors).toEqual([]);
});

test('a refused signature shows its base, with the component at fault marked', async () => {
  const shop = await serveShop('signatures', (request) => {
    if (request.body) request.body += ' ';
  });
  const page = await searchAt(shop.host);
  for (const button of ['Send', 'Connect to this store', 'Start signing']) await press(page, button);
  await page.getByText('Send the request again').waitFor();
  await press(page, 'Send');
  expect(await page.locator('.signature-base mark').first().textContent()).toMatch(/^"content-digest": sha-256=/);
  expect(await screenFaults(page, 'connect-signature')).toEqual([]);
});
