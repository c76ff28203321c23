import { afterAll, beforeAll, expect, test } from 'vitest';
import { type App, startApp } from '../support/app.ts';
import { browserOf, HOSTED, PASSWORD } from '../support/people.ts';
import { startServer } from '../support/server.ts';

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

function linkInLatestMail() {
  const { headers, body } = mailService.requests.at(-1);
  const mail = JSON.parse(body);
  expect(headers.authorization).toBe('Bearer mail-key');
  expect(mail).toMatchObject({ from: 'playground@example.com', to: email });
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

test('with GitHub configured, signing in starts at GitHub and returns to us', async () => {
  const browser = browserOf(app);
  expect((await browser.me()).sign_in.github).toBe(true);
  const url = new URL((await browser.auth('sign-in/social', { provider: 'github', callbackURL: '/' })).body.url);
  expect(url.origin).toBe('https://github.com');
  expect(url.searchParams.get('client_id')).toBe('client-id');
  expect(url.searchParams.get('redirect_uri')).toBe(`${app.url}/api/auth/callback/github`);
});
