import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { openPage } from '../support/browser.ts';
import { inspectorOn } from '../support/inspector.ts';
import { HOSTED, PASSWORD, signUp } from '../support/people.ts';
import { sharedApp, sharedBrowser } from '../support/shared.ts';

const app = await sharedApp(HOSTED);
const browser = await sharedBrowser();

const press = (page: Page, name: string | RegExp) => inspectorOn(page).press(name);

/** A person with a window on their first workspace. `moveOther` puts a second window in another one. */
async function openWindows(name: string, path: string) {
  const person = await signUp(app, name);
  const first = await openPage(browser, 'about:blank');
  const cookies = person
    .cookie()
    .split('; ')
    .map((pair) => ({ name: pair.split('=')[0], value: pair.split('=')[1], domain: 'localhost', path: '/api' }));
  await first.context().addCookies(cookies);
  await first.goto(app.url + path);
  await first.getByRole('button', { name: `${name}'s workspace` }).waitFor();
  const second = await first.context().newPage();

  async function moveOther() {
    await second.goto(`${app.url}/settings/workspace`);
    await second.getByLabel('Name of the new workspace').fill('Clients');
    await press(second, 'Create');
    await second.getByText('For Clients,').waitFor();
  }
  const listed = async (kind: string) => (await person.api('GET', `/${kind}`)).body[kind];
  return { first, second, moveOther, listed };
}

test('a window stays in the workspace that it names, and so does a reload of it', async () => {
  const { first, second, moveOther, listed } = await openWindows('Ada', '/settings/tokens');
  await press(first, 'New token');
  await first.getByLabel('Name').fill('For the first');
  await moveOther();
  await press(first, 'Make the token');
  await press(first, 'Done');
  expect(await listed('tokens')).toMatchObject([{ name: 'For the first' }]);

  await first.reload();
  await first.getByText('For the first', { exact: true }).waitFor();
  await second.goto(`${app.url}/settings/tokens`);
  await second.getByText('No tokens yet').waitFor();
});

test("a store's sign-in ends in the workspace where it began, even in another window", async () => {
  const { first, second, moveOther, listed } = await openWindows('Bea', '/?store=members-only.flower-shop.local');
  await inspectorOn(first).fill({ '$.catalog.query': 'rose' });
  for (const button of ['Send', 'Connect to this store', 'Start sign-in', /^Continue to/]) await press(first, button);
  await first.getByRole('heading', { name: 'Link your membership' }).waitFor();
  await moveOther();
  await second.goto(first.url());
  await press(second, 'Allow');
  await second.getByText('Got a bearer token').waitFor();
  await second.getByRole('button', { name: "Bea's workspace" }).waitFor();
  expect(await listed('connections')).toMatchObject([{ domain: 'members-only.flower-shop.local' }]);
});

test("a guest's session follows them into their account, and signing out leaves nothing in any window", async () => {
  const { email } = await signUp(app, 'Cleo');
  const first = await openPage(browser, `${app.url}/?store=flower-shop.local`);
  const ui = inspectorOn(first);
  await ui.fill({ '$.catalog.query': 'a private word' });
  await ui.send();
  const session = first.url();
  const second = await first.context().newPage();
  await second.goto(`${app.url}/sign-up`);
  await second.getByLabel('Name').fill('   ');
  await second.getByLabel('Email').fill('cleo@example');
  await second.getByLabel('Password').fill(PASSWORD);
  await press(second, 'Create account');
  await second.getByText('Name must not be blank.').waitFor();
  await second.getByLabel('Name').fill('Cleo');
  await press(second, 'Create account');
  await second.getByText('Email: Must be an email address, such as name@example.com').waitFor();

  await first.getByRole('link', { name: 'Sign in' }).click();
  await first.getByLabel('Email').fill(email);
  await first.getByLabel('Password').fill(PASSWORD);
  await press(first, 'Sign in');
  await ui.events.getByText('search_catalog').waitFor();
  await first.getByRole('button', { name: /^As a guest/ }).waitFor();

  await press(second, /^As a guest/);
  await second.getByRole('button', { name: "Cleo's workspace" }).waitFor();
  await press(second, 'Sign out');
  await first.getByRole('link', { name: 'Sign in' }).waitFor();
  await first.getByText('This session is not here').waitFor();
  expect(await first.evaluate('JSON.stringify(sessionStorage)')).not.toContain('private');
  await second.goto(session);
  await second.getByText('This session is not here').waitFor();
});
