import { afterAll, expect, test } from 'vitest';
import { startApp } from '../support/app.ts';
import { changeDatabase } from '../support/data-folder.ts';
import { browserOf, HOSTED, invite, PASSWORD, signUp } from '../support/people.ts';

const app = await startApp(HOSTED);
afterAll(() => app.stop());
const person = await signUp(app, 'Logged');

test('no log line holds the secret of an address, whether it was asked for, came as a Referer or was quoted', async () => {
  const { path } = await invite(person);
  const code = path.split('/').at(-1);
  const elsewhere = `https://elsewhere.example.com/invite/${code}?token=in-the-query`;
  for (const each of [path, `${path}/nothing`, `/shares/${code}`, `/status-pages/${code}`])
    await person.api('GET', each, undefined, { referer: elsewhere });
  await person.auth('sign-in/email', { email: person.email, password: PASSWORD, callbackURL: elsewhere });
  await expect.poll(app.output).toContain('Invalid callbackURL');
  expect(app.output()).toContain('"route":"/api/v1/invitations/:code"');
  expect(app.output()).not.toMatch(new RegExp(`${code}|in-the-query`));
  expect((await fetch(`${app.url}/invite/${code}`)).headers.get('referrer-policy')).toBe('strict-origin');
});

test("a query that fails while signing in is logged without the query's parameters", async () => {
  await app.kill();
  changeDatabase(app.dataDir, 'drop table identities');
  await app.restart();
  const reply = await browserOf(app).auth('sign-in/email', { email: person.email, password: PASSWORD });
  expect(reply.status).toBe(500);
  await expect.poll(app.output).toContain('no such table');
  expect(app.output()).not.toMatch(new RegExp(`${person.email}|${person.id}`));
});
