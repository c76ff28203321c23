import { evictDurableObject, runDurableObjectAlarm, runInDurableObject } from 'cloudflare:test';
import { env } from 'cloudflare:workers';
import { expect, it, vi } from 'vitest';
import { limits } from '../../workers/core/limits.ts';
import type { Grant } from '../../workers/db/access.ts';
import { OWNER, workspaceCaller } from '../../workers/runtime/caller.ts';
import { createSession, sessionObject } from '../../workers/runtime/sessions.ts';

const DAY_MS = 86_400_000;
const search = { domain: 'flower-shop.local', tool: 'search_catalog', arguments: { catalog: { query: 'rose' } } };

async function open() {
  const id = await createSession(env, OWNER.workspaceId);
  const stub = env.SESSIONS.getByName(id);
  async function alter(statement: string) {
    await runInDurableObject(stub, (_, { storage }) => void storage.sql.exec(statement));
    await evictDurableObject(stub);
  }
  const listed = async () => (await env.DB.prepare('select 1 from sessions where id = ?').bind(id).first()) !== null;
  return { id, stub, alter, listed, session: sessionObject(env, id) };
}

function watch(session: ReturnType<typeof sessionObject>, grant: Grant) {
  const headers = { upgrade: 'websocket', authorization: JSON.stringify(grant) };
  return session.fetch('https://session/live?after=0', { headers });
}

it('is hidden from another workspace and from a wrong share token', async () => {
  const { session } = await open();
  const stranger = workspaceCaller('another');
  const answers = await Promise.all([
    session.describe(stranger),
    session.callTool(stranger, search),
    session.timeline(stranger, 0),
    session.timeline({ shareToken: '' }, 0),
    session.share(stranger),
    session.remove(stranger),
  ]);
  for (const answer of answers) expect(answer).toMatchObject({ refusal: { status: 404 } });
  expect((await watch(session, { kind: 'owner', workspaceId: 'another' })).status).toBe(404);
});

it('takes calls up to its limit of events, counting those in flight', async () => {
  const { session, alter } = await open();
  await alter(`update session set event_count = ${limits.sessionEvents - 2}`);
  const answers = await Promise.all(Array.from({ length: 5 }, () => session.callTool(OWNER, search)));
  expect(answers.filter((answer) => 'value' in answer)).toHaveLength(2);
  expect(answers.at(-1)).toMatchObject({ refusal: { status: 409, detail: expect.stringContaining('10,000 events') } });
});

it('refuses a call once it is at its limit of bytes', async () => {
  const { session, alter } = await open();
  await alter(`update session set bytes = ${limits.sessionBytes - 1}`);
  expect(await session.callTool(OWNER, search)).toHaveProperty('value.ok', true);
  expect(await session.callTool(OWNER, search)).toMatchObject({ refusal: { code: 'session_full' } });
});

it('keeps a socket through hibernation', async () => {
  const { session, stub } = await open();
  const { webSocket } = await watch(session, { kind: 'owner', workspaceId: 'owner' });
  const heard: string[] = [];
  webSocket?.accept();
  webSocket?.addEventListener('message', ({ data }) => void heard.push(JSON.parse(data).type));
  await evictDurableObject(stub);
  await session.callTool(OWNER, search);
  await vi.waitFor(() => expect(heard).toEqual(['call']), 30_000);
  webSocket?.close();
});

it.each([
  ['is closed after hibernation, once its token is gone', 0, 4401],
  ['is sent nothing when its token could not be checked in time', 30_000, 1013],
])('a socket %s', async (_, uncheckedMs, code) => {
  const { session, stub, alter } = await open();
  const { webSocket } = await watch(session, { kind: 'token', workspaceId: 'owner', tokenId: 'revoked' });
  const heard: unknown[] = [];
  webSocket?.accept();
  webSocket?.addEventListener('message', ({ data }) => void heard.push(data));
  webSocket?.addEventListener('close', (event) => void heard.push(event.code));
  await runInDurableObject(stub, (_, ctx) => {
    for (const socket of ctx.getWebSockets())
      socket.serializeAttachment({ ...socket.deserializeAttachment(), checkedAt: Date.now() - uncheckedMs });
  });
  if (uncheckedMs > 0) await session.callTool(OWNER, search);
  await alter(`update deadlines set due_at = 0 where kind = 'access'`);
  await runDurableObjectAlarm(stub);
  await vi.waitFor(() => expect(heard).toEqual([code]), 30_000);
});

it.each([
  ['used 29 days ago', 29, false, true],
  ['used 31 days ago', 31, false, false],
  ['shared, and used 31 days ago', 31, true, true],
])('when %s is kept or not, as the rule says', async (_, days, shared, kept) => {
  const { session, stub, alter, listed } = await open();
  if (shared) await session.share(OWNER);
  await alter(`update session set last_used_at = ${Date.now() - days * DAY_MS}; update deadlines set due_at = 0`);
  await runDurableObjectAlarm(stub);
  expect('value' in (await session.describe(OWNER))).toBe(kept);
  expect(await listed()).toBe(kept);
  const alarm = await runInDurableObject(stub, (_, { storage }) => storage.getAlarm());
  expect(alarm !== null).toBe(kept);
});

it('creates no storage for an id that was never a session', async () => {
  await sessionObject(env, 'unknown').describe(OWNER);
  const tables = await runInDurableObject(env.SESSIONS.getByName('unknown'), (_, { storage }) =>
    storage.sql.exec("select name from sqlite_master where name = 'events'").toArray(),
  );
  expect(tables).toEqual([]);
});

it('masks a share anew that an earlier release had already searched', async () => {
  const { session, stub } = await open();
  await session.callTool(OWNER, { ...search, arguments: { catalog: { query: 'Ottoline' }, ordered_by: 'Ottoline' } });
  await runInDurableObject(stub, (_, { storage }) => {
    storage.sql.exec(
      `update session set share_token = 'old', searched_seq = 1; insert into private_values values ('a@b.c')`,
    );
  });
  await evictDurableObject(stub);
  const page = await session.timeline({ shareToken: 'old' }, 0);
  expect(page).toHaveProperty('value.events.0.arguments', { catalog: { query: '[masked]' }, ordered_by: '[masked]' });
});
