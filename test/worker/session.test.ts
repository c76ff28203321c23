import { evictDurableObject, runDurableObjectAlarm, runInDurableObject } from 'cloudflare:test';
import { env } from 'cloudflare:workers';
import { expect, it, vi } from 'vitest';
import { limits } from '../../workers/core/limits.ts';
import type { Grant } from '../../workers/db/access.ts';
import { OWNER, workspaceCaller } from '../../workers/runtime/caller.ts';
import { remote } from '../../workers/runtime/objects.ts';
import { sessionObject } from '../../workers/runtime/sessions.ts';
import { createSession } from '../../workers/services/sessions.ts';

const DAY_MS = 86_400_000;
const owner = { env, caller: OWNER };
const search = { domain: 'flower-shop.local', tool: 'search_catalog', arguments: { catalog: { query: 'rose' } } };

async function open() {
  const id = await createSession(owner);
  const stub = env.SESSIONS.getByName(id);
  async function alter(statement: string) {
    await runInDurableObject(stub, (_, { storage }) => void storage.sql.exec(statement));
    await evictDurableObject(stub);
  }
  const listed = async () => (await env.DB.prepare('select 1 from sessions where id = ?').bind(id).first()) !== null;
  return { id, stub, alter, listed, session: sessionObject(owner, id) };
}

function watch(stub: Fetcher, grant: Grant) {
  const headers = { upgrade: 'websocket', authorization: JSON.stringify(grant) };
  return stub.fetch('https://session/live?after=0', { headers });
}

it('is hidden from another workspace and from a wrong share token', async () => {
  const { id, stub } = await open();
  const stranger = sessionObject({ env, caller: workspaceCaller('another') }, id);
  const answers = await Promise.allSettled([
    stranger.describe(),
    stranger.callTool(search),
    stranger.timeline(0),
    remote(stub, { shareToken: '' }).timeline(0),
    stranger.share(),
    stranger.remove(),
  ]);
  for (const answer of answers) expect(answer).toMatchObject({ reason: { data: { status: 404 } } });
  expect((await watch(stub, { kind: 'owner', workspaceId: 'another' })).status).toBe(404);
});

it('takes calls up to its limit of events, counting those in flight', async () => {
  const { session, alter } = await open();
  await alter(`update session set event_count = ${limits.sessionEvents - 2}`);
  const answers = await Promise.allSettled(Array.from({ length: 5 }, () => session.callTool(search)));
  expect(answers.filter((answer) => 'value' in answer)).toHaveLength(2);
  expect(answers.at(-1)).toMatchObject({
    reason: { data: { status: 409, detail: expect.stringContaining('10,000 events') } },
  });
});

it('refuses a call once it is at its limit of bytes', async () => {
  const { session, alter } = await open();
  await alter(`update session set bytes = ${limits.sessionBytes - 1}`);
  expect(await session.callTool(search)).toHaveProperty('ok', true);
  await expect(session.callTool(search)).rejects.toMatchObject({ data: { code: 'session_full' } });
});

it('keeps a socket through hibernation', async () => {
  const { session, stub } = await open();
  const { webSocket } = await watch(stub, { kind: 'owner', workspaceId: 'owner' });
  const heard: string[] = [];
  webSocket?.accept();
  webSocket?.addEventListener('message', ({ data }) => void heard.push(JSON.parse(data).type));
  await evictDurableObject(stub);
  await session.callTool(search);
  await vi.waitFor(() => expect(heard).toEqual(['call']), 30_000);
  webSocket?.close();
});

it.each([
  ['is closed after hibernation, once its token is gone', 0, 4401],
  ['is sent nothing when its token could not be checked in time', 30_000, 1013],
])('a socket %s', async (_, uncheckedMs, code) => {
  const { session, stub, alter } = await open();
  const { webSocket } = await watch(stub, { kind: 'token', workspaceId: 'owner', tokenId: 'revoked' });
  const heard: unknown[] = [];
  webSocket?.accept();
  webSocket?.addEventListener('message', ({ data }) => void heard.push(data));
  webSocket?.addEventListener('close', (event) => void heard.push(event.code));
  await runInDurableObject(stub, (_, ctx) => {
    for (const socket of ctx.getWebSockets())
      socket.serializeAttachment({ ...socket.deserializeAttachment(), checkedAt: Date.now() - uncheckedMs });
  });
  if (uncheckedMs > 0) await session.callTool(search);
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
  if (shared) await session.share();
  await alter(`update session set last_used_at = ${Date.now() - days * DAY_MS}; update deadlines set due_at = 0`);
  await runDurableObjectAlarm(stub);
  expect(
    await session.describe().then(
      () => 200,
      (error) => error.data.status,
    ),
  ).toBe(kept ? 200 : 404);
  expect(await listed()).toBe(kept);
  const alarm = await runInDurableObject(stub, (_, { storage }) => storage.getAlarm());
  expect(alarm !== null).toBe(kept);
});

it('creates no storage for an id that was never a session', async () => {
  await expect(sessionObject(owner, 'unknown').describe()).rejects.toThrow('No such session');
  const tables = await runInDurableObject(env.SESSIONS.getByName('unknown'), (_, { storage }) =>
    storage.sql.exec("select name from sqlite_master where name = 'events'").toArray(),
  );
  expect(tables).toEqual([]);
});

it('masks a share anew that an earlier release had already searched', async () => {
  const { session, stub } = await open();
  await session.callTool({ ...search, arguments: { catalog: { query: 'Ottoline' }, ordered_by: 'Ottoline' } });
  await runInDurableObject(stub, (_, { storage }) => {
    storage.sql.exec(
      `update session set share_token = 'old', searched_seq = 1; insert into private_values values ('a@b.c')`,
    );
  });
  await evictDurableObject(stub);
  const page = await remote(stub, { shareToken: 'old' }).timeline(0);
  expect(page).toHaveProperty('events.0.arguments', { catalog: { query: '[masked]' }, ordered_by: '[masked]' });
});

it.each([
  ['all its tables', ''],
  ['only the tables of 0.1.0', 'drop table allowed_tools; drop table calls_in_flight; drop table unsettled_orders;'],
])('goes on from %s and no record of migrations', async (_, drops) => {
  const { session, alter } = await open();
  await session.callTool(search);
  await alter(`${drops} drop index holds_id_unique; drop table __drizzle_migrations;
    alter table fallbacks drop column failure;
    insert into fallbacks values ('flower-shop.local', 'search_catalog', 'It was down.')`);
  await session.callTool({ ...search, tool: 'create_cart', arguments: { cart: { line_items: [] } } });
  expect((await session.timeline(0)).events).toMatchObject([{ tool: 'search_catalog' }, { tool: 'create_cart' }]);
  expect((await session.callTool(search)).fallback).toEqual({ from: 'mcp', to: 'rest', reason: 'It was down.' });
});
