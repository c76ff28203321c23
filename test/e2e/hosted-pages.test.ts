import type { Page, Route } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { type App, startApp } from '../support/app.ts';
import { openPage } from '../support/browser.ts';
import { inspectorOn } from '../support/inspector.ts';
import { HOSTED, PASSWORD } from '../support/people.ts';
import { screenFaults } from '../support/screen-faults.ts';
import { startServer, type TestServer } from '../support/server.ts';
import { sharedBrowser } from '../support/shared.ts';

const browser = await sharedBrowser();
let app: App;
let mailService: TestServer;

beforeAll(async () => {
  [app, mailService] = await Promise.all([startApp(HOSTED), startServer(() => ({}))]);
});
afterAll(() => Promise.all([app.stop(), mailService.close()]));

const follow = (page: Page, name: string) => page.getByRole('link', { name, exact: true }).last().click();
const press = (page: Page, name: string | RegExp) => inspectorOn(page).press(name);

async function signUp(page: Page, name: string) {
  await follow(page, 'Sign up');
  await page.getByLabel('Name').fill(name);
  await page.getByLabel('Email').fill(`${name.toLowerCase()}@example.com`);
  await page.getByLabel('Password').fill(PASSWORD);
  await press(page, 'Create account');
}

test('a guest inspects, signs up, makes a token, invites, connects, and revokes it all', {
  timeout: 290_000,
}, async () => {
  const page = await openPage(browser, `${app.url}/?store=flower-shop.local`);
  const ui = inspectorOn(page);
  await ui.fill({ '$.catalog.query': 'rose' });
  await ui.send();
  const session = ui.param('session');

  await signUp(page, 'Owner');
  await ui.events.getByText('search_catalog').waitFor();
  expect(ui.param('session')).toBe(session);

  await follow(page, 'Settings');
  await page.getByLabel('Currency').first().fill('EUR');
  await page.getByRole('button', { name: 'Save' }).first().click();
  await page.getByText('Saved').waitFor();
  await follow(page, 'API tokens');
  await press(page, 'New token');
  await page.getByLabel('Name').fill('CI');
  await press(page, 'Make the token');
  const token = await page.getByRole('dialog', { name: 'Copy your token' }).locator('pre').first().textContent();
  await press(page, 'Done');
  const search = (domain: string) =>
    app.api(
      'POST',
      '/inspect/call',
      { domain, tool: 'search_catalog', arguments: { catalog: { query: 'rose' } } },
      { token },
    );
  expect((await search('flower-shop.local')).body.payload.products[0].price_range.min.currency).toBe('EUR');
  expect((await app.api('GET', '/monitors', undefined, { token })).status).toBe(403);
  expect(await screenFaults(page, 'tokens')).toEqual([]);

  await follow(page, 'Workspace');
  await press(page, 'Make an invitation link');
  const guest = await openPage(browser, (await page.locator('pre').textContent()) ?? '');
  await guest.getByText('as a member').waitFor();
  expect(await screenFaults(guest, 'invitation')).toEqual([]);
  await signUp(guest, 'Colleague');
  await press(guest, 'Join the workspace');
  await guest.locator(`a[href*="${session}"]`).first().waitFor();

  await page.goto(`${app.url}/?store=members-only.flower-shop.local`);
  await ui.fill({ '$.catalog.query': 'rose' });
  expect((await ui.send()).failure.code).toBe('unauthorized');
  await press(page, 'Connect to this store');
  await press(page, 'Start sign-in');
  await press(page, /^Continue to/);
  await press(page, 'Allow');
  await expect
    .poll(async () => (await search('members-only.flower-shop.local')).body.ok, { timeout: 45_000 })
    .toBe(true);

  await page.goto(`${app.url}/settings/connections`);
  await press(page, 'Revoke');
  await press(page, 'Revoke connection');
  await page.getByText('No connections yet').waitFor();
  expect((await search('members-only.flower-shop.local')).body.failure.code).toBe('unauthorized');

  await follow(page, 'Workspace');
  await page.getByText('colleague@example.com').waitFor();
  expect(await screenFaults(page, 'workspace')).toEqual([]);
  // A role chosen while the last is being saved must not be dropped, or the person would stay an owner.
  const saves: Route[] = [];
  await page.route('**/members/*', (route) => void saves.push(route), { times: 2 });
  for (const role of ['owner', 'member']) await page.getByLabel('Role of Colleague').selectOption(role);
  for (const [index, role] of ['owner', 'member'].entries()) {
    await expect.poll(() => saves[index]?.request().postDataJSON(), { timeout: 5000 }).toEqual({ role });
    await saves[index].continue();
  }
  await press(page, 'Remove Colleague');
  await press(page, 'Remove');
  await page.getByText('colleague@example.com').waitFor({ state: 'detached' });
  await guest.goto(`${app.url}/?session=${session}`);
  await guest.getByText('This session is not here').waitFor();

  await follow(page, 'API tokens');
  await press(page, 'Revoke CI');
  await press(page, 'Revoke token');
  await page.getByText('No tokens yet').waitFor();
  expect((await search('flower-shop.local')).status).toBe(401);
  expect([...page.errors, ...guest.errors]).toEqual([]);
});

test('with a mail sender: confirm, switch workspaces, reset the password, delete the account', {
  timeout: 290_000,
}, async () => {
  await app.restart({
    CARTWRIGHT_MAIL_URL: mailService.origin,
    CARTWRIGHT_MAIL_KEY: 'mail-key',
    CARTWRIGHT_MAIL_FROM: 'playground@example.com',
  });
  const mailedLink = () => /http\S+/.exec(mailService.requests.at(-1)?.json.text)?.[0] ?? '';
  const page = await openPage(browser, `${app.url}/settings/workspace`);
  await page.getByText('This needs an account').waitFor();
  await signUp(page, 'Reader');
  await page.getByText('Open the link that we sent').waitFor();
  await page.goto(mailedLink());

  const first = (await page.getByLabel('Workspace name').inputValue()) ?? '';
  await page.getByLabel('Name of the new workspace').fill('Clients');
  await press(page, 'Create');
  await press(page, 'Clients');
  await press(page, first);
  await page.getByText(`For ${first},`).waitFor();
  await press(page, first);
  await press(page, 'Sign out');

  await follow(page, 'Sign in');
  await follow(page, 'Forgot your password?');
  await page.getByRole('heading', { name: 'Reset your password' }).waitFor();
  await page.getByLabel('Email').fill('reader@example.com');
  await press(page, 'Send a link');
  await page.getByText('a link is on its way').waitFor();
  await page.goto(mailedLink());
  await page.getByLabel('New password').fill('a different password');
  await press(page, 'Change the password');

  await page.getByLabel('Email').fill('reader@example.com');
  await page.getByLabel('Password').fill(PASSWORD);
  await press(page, 'Sign in');
  await page.getByRole('alert').getByText('Invalid email or password').waitFor();
  expect(await screenFaults(page, 'sign-in')).toEqual([]);
  await page.getByLabel('Password').fill('a different password');
  await press(page, 'Sign in');
  await page.getByLabel('Domain or endpoint').waitFor();

  await page.goto(`${app.url}/settings/account`);
  await press(page, 'Delete my account');
  await press(page, 'Delete account');
  await page.getByRole('link', { name: 'Sign up' }).waitFor();
  expect(page.errors).toEqual([]);
});
