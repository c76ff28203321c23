import { describe, expect, test } from 'vitest';
import { browserOf, HOSTED, invite, PASSWORD, signUp, tokenOf } from '../support/people.ts';
import { sharedApp } from '../support/shared.ts';

const app = await sharedApp(HOSTED);

describe('guests', () => {
  test('a guest can inspect at once, but cannot manage', async () => {
    const guest = browserOf(app);
    expect((await guest.api('GET', '/results')).status).toBe(401);
    expect(await guest.me()).toMatchObject({ mode: 'hosted', guest: true, user: null });
    expect((await guest.api('GET', '/results')).status).toBe(200);
    expect((await guest.api('GET', '/tokens')).body).toMatchObject({ status: 403, code: 'sign_in_required' });
  });

  test("signing up makes the guest's workspace theirs, and the guest cookie then opens nothing", async () => {
    const browser = browserOf(app);
    const { workspace } = await browser.me();
    expect((await browser.me()).workspace.id).toBe(workspace.id);
    const guestCookie = browser.cookie();
    const person = await signUp(app, 'Newcomer', browser);
    expect(person.workspaceId).toBe(workspace.id);
    expect(
      (await app.api('GET', '/results', undefined, { token: null, headers: { cookie: guestCookie } })).status,
    ).toBe(401);
    await person.auth('sign-out');
    const after = await person.me();
    expect(after.guest).toBe(true);
    expect(after.workspace.id).not.toBe(workspace.id);
  });
});

describe('signing in', () => {
  test('guest work waits for room under the limit of workspaces, but not for the next person', async () => {
    const owner = await signUp(app, 'Collector');
    const more = await Promise.all([...'123456789'].map((name) => owner.api('POST', '/workspaces', { name })));
    const [leaving, staying] = [browserOf(app), browserOf(app)];
    for (const browser of [leaving, staying]) {
      await browser.me();
      await browser.api('POST', '/sessions', {});
      await browser.auth('sign-in/email', { email: owner.email, password: PASSWORD });
      expect((await browser.me()).guest_work_waiting).toBe(true);
    }
    await leaving.auth('sign-out');
    expect((await leaving.me()).guest).toBe(true);
    expect((await leaving.api('GET', '/sessions')).body.sessions).toEqual([]);

    await owner.api('DELETE', `/workspaces/${more[0].body.id}`);
    const { guest_work_waiting, workspaces } = await staying.me();
    expect([guest_work_waiting, workspaces.at(-1).name]).toEqual([false, expect.stringMatching(/^As a guest/)]);
  });

  test('adds no workspace for a guest who did nothing, and the next guest is another', async () => {
    const { email, workspaceId } = await signUp(app, 'Regular');
    const browser = browserOf(app);
    const { workspace } = await browser.me();
    await browser.auth('sign-in/email', { email, password: PASSWORD });
    expect((await browser.me()).workspaces).toMatchObject([{ id: workspaceId }]);
    await browser.auth('sign-out');
    expect((await browser.me()).workspace.id).not.toBe(workspace.id);
  });

  test('a blank name is refused, and so is a country that is none; a known name is understood', async () => {
    const blank = await browserOf(app).auth('sign-up/email', { name: ' ', email: 'a@example.com', password: PASSWORD });
    expect(blank.body).toMatchObject({ status: 400, detail: 'name: Must not be blank' });
    const person = await signUp(app, 'Speller');
    const set = async (buyer_context: object) => (await person.api('PATCH', '/settings', { buyer_context })).body;
    expect((await set({ address_country: 'Germany', currency: 'euro', language: 'German' })).buyer_context).toEqual({
      address_country: 'DE',
      currency: 'EUR',
      language: 'de',
    });
    expect((await set({ address_country: 'Narnia' })).detail).toBe(
      'buyer_context.address_country: "Narnia" is not a known country. Give its two-letter code, such as DE',
    );
  });

  test('needs the right password, and signing out ends it at once', async () => {
    const { email, workspaceId } = await signUp(app, 'Returning');
    const browser = browserOf(app);
    expect((await browser.auth('sign-in/email', { email, password: 'not the password' })).status).toBe(401);
    expect((await browser.auth('sign-in/email', { email, password: PASSWORD })).status).toBe(200);
    expect((await browser.me()).workspace.id).toBe(workspaceId);
    const cookie = browser.cookie();
    await browser.auth('sign-out');
    expect((await app.api('GET', '/tokens', undefined, { token: null, headers: { cookie } })).status).toBe(401);
  });

  test('another site cannot use the cookie, but can use a token', async () => {
    const person = await signUp(app, 'Careful');
    const origin = { origin: 'https://elsewhere.example.com' };
    expect((await person.api('GET', '/tokens', undefined, origin)).body.code).toBe('cross_site_request');
    expect((await person.api('POST', '/../auth/sign-out', {}, origin)).status).toBe(403);
    const reply = await app.api('GET', '/tokens', undefined, { token: await tokenOf(person), headers: origin });
    expect(reply.status).toBe(200);
    expect(reply.headers.get('access-control-allow-origin')).toBe('*');
    expect(reply.headers.has('access-control-allow-credentials')).toBe(false);
    const preflight = await app.api('OPTIONS', '/tokens', undefined, { token: null, headers: origin });
    expect(preflight.headers.get('access-control-allow-headers')).toContain('authorization');
  });

  test("a person's buyer context wins over the workspace's, signal by signal", async () => {
    const person = await signUp(app, 'Traveller');
    await person.api('PATCH', '/settings', {
      buyer_context: { currency: 'USD', address_country: 'US' },
      account_buyer_context: { currency: 'EUR' },
    });
    expect((await person.me()).buyer_context).toEqual({ currency: 'EUR', address_country: 'US' });
  });
});

describe('workspaces', () => {
  test('an invitation admits one person, who shares the workspace but cannot run it', async () => {
    const [owner, joiner, late] = [await signUp(app, 'Host'), await signUp(app, 'Joiner'), await signUp(app, 'Late')];
    const { path } = await invite(owner);
    expect((await app.api('GET', path, undefined, { token: null })).body).toEqual({
      workspace_name: "Host's workspace",
      role: 'member',
    });
    expect((await owner.api('POST', `${path}/accept`)).body.role).toBe('owner');
    expect((await joiner.api('POST', `${path}/accept`)).body).toMatchObject({ id: owner.workspaceId, role: 'member' });
    expect((await late.api('POST', `${path}/accept`)).status).toBe(404);

    await tokenOf(owner);
    expect((await joiner.api('GET', '/tokens')).body.tokens).toHaveLength(1);
    const base = `/workspaces/${owner.workspaceId}`;
    expect((await joiner.api('GET', `${base}/members`)).body.members).toHaveLength(2);
    expect((await joiner.api('POST', `${base}/invitations`, {})).body.code).toBe('owner_required');
    expect((await joiner.api('PATCH', `${base}/members/${joiner.id}`, { role: 'owner' })).body.code).toBe(
      'owner_required',
    );
    expect((await joiner.api('DELETE', base)).body.code).toBe('owner_required');

    await joiner.api('PUT', '/me/workspace', { workspace_id: joiner.workspaceId });
    expect((await joiner.api('GET', '/tokens')).body.tokens).toEqual([]);
  });

  test('a withdrawn invitation admits nobody', async () => {
    const owner = await signUp(app, 'Fickle');
    const { id, path } = await invite(owner);
    await owner.api('DELETE', `/workspaces/${owner.workspaceId}/invitations/${id}`);
    expect((await app.api('GET', path, undefined, { token: null })).status).toBe(404);
  });

  test('a removed member loses the workspace, and so do the tokens that they made there', async () => {
    const [owner, leaver] = [await signUp(app, 'Keeper'), await signUp(app, 'Leaver')];
    await leaver.api('POST', `${(await invite(owner)).path}/accept`);
    const token = await tokenOf(leaver);
    expect((await app.api('GET', '/results', undefined, { token })).status).toBe(200);
    expect((await owner.api('DELETE', `/workspaces/${owner.workspaceId}/members/${leaver.id}`)).status).toBe(204);
    expect((await app.api('GET', '/results', undefined, { token })).status).toBe(401);
    expect((await leaver.me()).workspaces.map(({ id }) => id)).toEqual([leaver.workspaceId]);
  });

  test('a workspace with people in it always has an owner', async () => {
    const [owner, heir] = [await signUp(app, 'Founder'), await signUp(app, 'Heir')];
    await heir.api('POST', `${(await invite(owner)).path}/accept`);
    const members = `/workspaces/${owner.workspaceId}/members`;
    expect((await owner.api('DELETE', `${members}/${owner.id}`)).body.code).toBe('last_owner');
    expect((await owner.api('PATCH', `${members}/${owner.id}`, { role: 'member' })).body.code).toBe('last_owner');
    expect((await owner.api('DELETE', '/me')).body.code).toBe('last_owner');
    await owner.api('PATCH', `${members}/${heir.id}`, { role: 'owner' });
    expect((await owner.api('DELETE', '/me')).status).toBe(204);
    expect((await heir.api('GET', members)).body.members).toMatchObject([{ id: heir.id, role: 'owner' }]);
  });
});
