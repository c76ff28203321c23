import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { startApp } from '../support/app.ts';
import { openPage } from '../support/browser.ts';
import { holdAnswers, startChangeableStore } from '../support/changeable-store.ts';
import { eventually } from '../support/eventually.ts';
import { browserOf, HOSTED, PASSWORD, signUp } from '../support/people.ts';
import { screenFaults } from '../support/screen-faults.ts';
import { sharedApp, sharedBrowser } from '../support/shared.ts';

const app = await sharedApp(HOSTED);
const browser = await sharedBrowser();
type Person = Awaited<ReturnType<typeof signUp>>;

let owner: Person;
beforeAll(async () => {
  owner = await signUp(app, 'Watcher');
});

const newSession = async (person = owner): Promise<string> => (await person.api('POST', '/sessions')).body.id;
const addEvent = (session_id: string) =>
  owner.api('POST', '/inspect/discover', { domain: 'flower-shop.local', session_id });
const remove = (person: Person) => owner.api('DELETE', `/workspaces/${owner.workspaceId}/members/${person.id}`);
const cookieOf = (person: { cookie(): string }) => ({ cookie: person.cookie(), origin: app.url });

async function member(name: string) {
  const person = await signUp(app, name);
  const { url } = (await owner.api('POST', `/workspaces/${owner.workspaceId}/invitations`, {})).body;
  expect((await person.api('POST', `/invitations/${url.split('/').at(-1)}/accept`)).status).toBe(200);
  return person;
}

async function token(more = {}) {
  const { body } = await owner.api('POST', '/tokens', { name: 'watcher', abilities: ['inspect'], ...more });
  return { id: body.id, headers: { authorization: `Bearer ${body.token}` } };
}

async function watch(id: string, headers: object, workspace = owner.workspaceId) {
  const url = `${app.url.replace('http', 'ws')}/api/v1/sessions/${id}/live?workspace_id=${workspace}`;
  const socket = new WebSocket(url, { headers } as never);
  const seen = { seqs: [] as number[], closed: 0 };
  socket.onmessage = ({ data }) => seen.seqs.push(JSON.parse(data).seq);
  socket.onclose = ({ code }) => (seen.closed = code);
  await new Promise((resolve, reject) => Object.assign(socket, { onopen: resolve, onerror: reject }));
  // workerd sends a silent client its close frame at once, but hangs up only when the object is next idle.
  socket.send('hello');
  return seen;
}

// These two mostly wait, each with people and a session of its own.
test.concurrent('an open socket is closed when its access ends, and the others stay', async () => {
  const id = await newSession();
  const [removed, leaving, deleted, changing] = await Promise.all(
    ['Removed', 'Leaving', 'Deleted', 'Changing'].map(member),
  );
  const otherBrowser = browserOf(app);
  await otherBrowser.auth('sign-in/email', { email: changing.email, password: PASSWORD });
  const [kept, revoked] = [await token(), await token()];
  const expiring = await token({ expires_at: new Date(Date.now() + 12_000).toISOString() });
  const losing = await Promise.all([
    ...[removed, leaving, deleted, otherBrowser].map((person) => watch(id, cookieOf(person))),
    ...[revoked, expiring].map(({ headers }) => watch(id, headers)),
  ]);
  const staying = await Promise.all([watch(id, cookieOf(owner)), watch(id, kept.headers)]);
  const closing = await signUp(app, 'Closing');
  const ofClosedWorkspace = await watch(await newSession(closing), cookieOf(closing), closing.workspaceId);

  await remove(removed);
  await leaving.auth('sign-out');
  await deleted.api('DELETE', '/me');
  await changing.auth('change-password', {
    currentPassword: PASSWORD,
    newPassword: `${PASSWORD} 2`,
    revokeOtherSessions: true,
  });
  await owner.api('DELETE', `/tokens/${revoked.id}`);
  await closing.api('DELETE', `/workspaces/${closing.workspaceId}`);

  await eventually(() => expect(losing.map(({ closed }) => closed)).toEqual(losing.map(() => 4401)));
  expect(ofClosedWorkspace.closed).toBe(4404);
  await addEvent(id);
  await eventually(() => expect(staying).toEqual(staying.map(() => ({ seqs: [1], closed: 0 }))));
  expect(losing.flatMap(({ seqs }) => seqs)).toEqual([]);
});

test.concurrent('the page of a removed member says so, and stops asking', async () => {
  const person = await member('Viewer');
  const page = await openPage(browser, 'about:blank');
  const pairs = person
    .cookie()
    .split('; ')
    .map((pair) => pair.split('='));
  await page.context().addCookies(pairs.map(([name, value]) => ({ name, value, domain: 'localhost', path: '/api' })));
  const opened = page.waitForEvent('websocket');
  const id = await newSession();
  await page.goto(`${app.url}/?session=${id}`);
  const heard = (await opened).waitForEvent('framereceived');
  await addEvent(id);
  await heard;
  await page.clock.install();
  await remove(person);
  await page.getByText('This session is not here').waitFor();
  await page.getByRole('button', { name: "Viewer's workspace" }).waitFor();
  const asked: string[] = [];
  page.on('request', (request) => asked.push(request.url()));
  await page.clock.runFor(60_000);
  expect(await screenFaults(page, 'access-lost')).toEqual([]);
  expect(asked.filter((url) => url.includes(id))).toEqual([]);
});

test('a long poll gives nothing to a token that was revoked meanwhile', async () => {
  const [local, store] = await Promise.all([startApp(), startChangeableStore()]);
  onTestFinished(local.stop);
  onTestFinished(store.close);
  const { id, token } = (await local.api('POST', '/tokens', { name: 'poller', abilities: ['agent'] })).body;
  const release = holdAnswers(store);
  const run = (await local.api('POST', '/runs', { domain: store.host, task: 'Find roses.' })).body;
  const poll = local.api('GET', `/runs/${run.id}?wait=100`, undefined, { token });
  await eventually(async () => expect((await local.api('GET', '/tokens')).body.tokens[0].last_used_at).not.toBeNull());
  await local.api('DELETE', `/tokens/${id}`);
  release();
  expect(await poll).toMatchObject({ status: 401, body: { code: 'unauthorized' } });
});
