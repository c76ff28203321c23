import { afterAll, expect, test } from 'vitest';
import { startApp } from '../support/app.ts';
import { browserOf, HOSTED, invite, type Person, signUp, tokenOf } from '../support/people.ts';

const app = await startApp({ ...HOSTED, CARTWRIGHT_DAILY_RUNS: '1', CARTWRIGHT_GUEST_DAILY_RUNS: '1' });
afterAll(() => app.stop());

const task = { domain: 'flower-shop.local', task: 'Find roses.' };
const run = async (person: Pick<Person, 'api'>, address = '192.0.2.1') =>
  (await person.api('POST', '/runs', task, { 'cf-connecting-ip': address })).status;
const create = (person: Person) => person.api('POST', '/workspaces', { name: 'Another' });

test("a person's quota is not renewed by a new workspace, a token, or deleting the workspace", async () => {
  const person = await signUp(app, 'Thrifty');
  expect(await run(person)).toBe(202);
  await create(person);
  await person.api('DELETE', `/workspaces/${person.workspaceId}`);
  expect(await run(person)).toBe(429);
  expect((await app.api('POST', '/runs', task, { token: await tokenOf(person) })).status).toBe(429);
  expect((await person.api('GET', '/usage')).body.runs).toEqual({ used: 1, limit: 1 });
});

test('nor by deleting the account and signing up with the same mailbox', async () => {
  const person = await signUp(app, 'Phoenix');
  expect(await run(person)).toBe(202);
  await person.api('DELETE', '/me');
  expect([await run(await signUp(app, 'Phoenix')), await run(await signUp(app, 'Phoenix+2'))]).toEqual([429, 429]);
});

test("a workspace's quota is not renewed by handing it over, and a refusal there costs the heir nothing", async () => {
  const [founder, heir] = [await signUp(app, 'Founder'), await signUp(app, 'Heir')];
  expect(await run(founder)).toBe(202);
  await heir.api('POST', `${(await invite(founder, 'owner')).path}/accept`);
  await founder.api('DELETE', `/workspaces/${founder.workspaceId}/members/${founder.id}`);
  expect([await run(heir), await run(founder)]).toEqual([429, 429]);
  await heir.api('PUT', '/me/workspace', { workspace_id: heir.workspaceId });
  expect(await run(heir)).toBe(202);
});

test("a guest's quota is not renewed by a new cookie", async () => {
  const [guest, again] = [browserOf(app), browserOf(app)];
  await Promise.all([guest.me(), again.me()]);
  expect([await run(guest), await run(again)]).toEqual([202, 429]);
});

test('without mail, the accounts at one network address share ten quotas', async () => {
  for (let count = 0; count < 10; count++) expect(await run(await signUp(app, `Clone${count}`), '192.0.2.2')).toBe(202);
  const eleventh = await signUp(app, 'Eleventh');
  expect([await run(eleventh, '192.0.2.2'), await run(eleventh, '192.0.2.3')]).toEqual([429, 202]);
});

test('nobody owns more than ten workspaces, whether made at once, handed over or joined', async () => {
  const [collector, giver] = [await signUp(app, 'Collector'), await signUp(app, 'Giver')];
  await Promise.all(Array.from({ length: 15 }, () => create(collector)));
  expect((await collector.me()).workspaces).toHaveLength(10);
  const join = async (role: string) => (await collector.api('POST', `${(await invite(giver, role)).path}/accept`)).body;
  expect((await join('owner')).code).toBe('too_many_workspaces');
  await join('member');
  const membership = `/workspaces/${giver.workspaceId}/members/${collector.id}`;
  expect((await giver.api('PATCH', membership, { role: 'owner' })).body.code).toBe('too_many_workspaces');
});
