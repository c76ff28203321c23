import { afterAll, beforeAll, expect, test } from 'vitest';
import { type App, startApp } from '../support/app.ts';
import { openPage } from '../support/browser.ts';
import { browserOf, HOSTED, PASSWORD } from '../support/people.ts';
import { screenFaults } from '../support/screen-faults.ts';
import { startServer } from '../support/server.ts';
import { sharedBrowser } from '../support/shared.ts';

const chromium = await sharedBrowser();
const email = 'reader@example.com';
let mailService: Awaited<ReturnType<typeof startServer>>;
let app: App;

beforeAll(async () => {
  mailService = await startServer((_request, response) => response.end('{}'));
  app = await startApp({
    ...HOSTED,
    CARTWRIGHT_MAIL_URL: `${mailService.origin}/emails`,
    CARTWRIGHT_MAIL_KEY: 'mail-key',
    CARTWRIGHT_MAIL_FROM: 'playground@example.com',
    CARTWRIGHT_GITHUB_CLIENT_ID: 'client-id',
    CARTWRIGHT_GITHUB_CLIENT_SECRET: 'client-secret',
  });
});
afterAll(() => Promise.all([app.stop(), mailService.close()]));

function linkInLatestMail(to = email) {
  const { headers, body } = mailService.requests.at(-1);
  const mail = JSON.parse(body);
  expect(headers.authorization).toBe('Bearer mail-key');
  expect(mail).toMatchObject({ from: 'playground@example.com', to });
  return /http\S+/.exec(mail.text)[0];
}

test('with a mail sender, an address is confirmed before use and a password can be reset', async () => {
  const browser = browserOf(app);
  await browser.auth('sign-up/email', { name: 'Reader', email, password: PASSWORD });
  const waiting = await browser.me();
  expect(waiting).toMatchObject({ guest: true, sign_in: { mail: true } });
  await browser.open(linkInLatestMail());
  expect(await browser.me()).toMatchObject({ user: { email }, workspace: { id: waiting.workspace.id } });

  const other = browserOf(app);
  await other.auth('request-password-reset', { email, redirectTo: '/reset-password' });
  const token = (await other.open(linkInLatestMail())).searchParams.get('token');
  expect((await other.auth('reset-password', { token, newPassword: 'a different password' })).status).toBe(200);
  expect((await browser.api('GET', '/tokens')).status).toBe(401);
  expect((await other.auth('sign-in/email', { email, password: PASSWORD })).status).toBe(401);
  expect((await other.auth('sign-in/email', { email, password: 'a different password' })).status).toBe(200);
});

test('a person who forgot their password gets back in by the pages alone, and the link works once', async () => {
  const address = 'forgetful@example.com';
  const earlier = browserOf(app);
  await earlier.auth('sign-up/email', { name: 'Forgetful', email: address, password: PASSWORD });
  await earlier.open(linkInLatestMail(address));

  const page = await openPage(chromium, `${app.url}/sign-in`);
  await page.getByRole('link', { name: 'Forgot your password?' }).click();
  await page.getByRole('heading', { name: 'Reset your password' }).waitFor();
  await page.getByLabel('Email').fill('Forgetful@Example.com');
  await page.getByRole('button', { name: 'Send a link' }).click();
  await page.getByText('a link is on its way').waitFor();
  const link = linkInLatestMail(address);
  await page.goto(link);
  await page.getByLabel('New password').fill('a password to remember');
  expect(await screenFaults(page, 'reset-password')).toEqual([]);
  await page.getByRole('button', { name: 'Change the password' }).click();
  await page.getByRole('heading', { name: 'Sign in' }).waitFor();
  await page.getByLabel('Email').fill(address);
  await page.getByLabel('Password').fill('a password to remember');
  await page.keyboard.press('Enter');
  await page.getByRole('button', { name: /Forgetful/ }).waitFor();
  expect((await earlier.api('GET', '/tokens')).status).toBe(401);

  await page.goto(link);
  await page.getByText('That link has expired or been used.').waitFor();
  expect(page.errors).toEqual([]);
});

test('with GitHub configured, signing in starts at GitHub and returns to us', async () => {
  const browser = browserOf(app);
  expect((await browser.me()).sign_in.github).toBe(true);
  const url = new URL((await browser.auth('sign-in/social', { provider: 'github', callbackURL: '/' })).body.url);
  expect(url.origin).toBe('https://github.com');
  expect(url.searchParams.get('client_id')).toBe('client-id');
  expect(url.searchParams.get('redirect_uri')).toBe(`${app.url}/api/auth/callback/github`);
});
