import { env } from 'cloudflare:workers';
import { expect, test } from 'vitest';
import { welcomeGuest } from '../../workers/accounts/guests.ts';
import { enforceRetention } from '../../workers/accounts/purge.ts';
import { openDatabase } from '../../workers/db/database.ts';
import { closeWorkspace } from '../../workers/db/workspaces.ts';
import { OWNER, workspaceCaller } from '../../workers/runtime/caller.ts';
import { sessionObject } from '../../workers/runtime/sessions.ts';
import { createMonitor } from '../../workers/services/monitors.ts';
import { keepResult } from '../../workers/services/results.ts';
import { createSession } from '../../workers/services/sessions.ts';

const db = openDatabase(env.DB);
const contextOf = (workspaceId: string) => ({ env, db, caller: workspaceCaller(workspaceId) });
const inDays = (days: number) => new Date(Date.now() + days * 86_400_000);
const count = (table: string) => env.DB.prepare(`select count(*) as n from ${table}`).first('n');
const keep = (more: object) =>
  keepResult(
    { db, caller: OWNER },
    { kind: 'discover', domain: 'a.example', grade: 'A' },
    { result_id: null, exchanges: [], ...more },
  );

test('equal results share a body, and go after 30 days, however many there are', async () => {
  await keep({ same: true });
  await keep({ same: true });
  await env.DB.prepare(
    `with recursive n(i) as (select 1 union all select i + 1 from n where i < 2500)
     insert into results (id, workspace_id, kind, body_hash, created_at) select 'res_' || i, 'owner', 'tools', 'x', ? from n`,
  )
    .bind(new Date().toISOString())
    .run();
  await enforceRetention(env, inDays(29));
  expect([await count('results'), await count('result_bodies')]).toEqual([2502, 1]);
  await enforceRetention(env, inDays(31));
  expect([await count('results'), await count('result_bodies')]).toEqual([0, 0]);
});

test('a reply past 1 MiB is answered but not stored', async () => {
  expect((await keep({ text: 'é'.repeat(600_000) })).result_id).toBeNull();
  expect((await keep({ text: 'e'.repeat(600_000) })).result_id).toMatch(/^res_/);
});

test('a guest who has not come back goes, with their sessions, over as many ticks as it takes', async () => {
  const workspaceId = await welcomeGuest(db, undefined);
  const sessions = await Promise.all(Array.from({ length: 110 }, () => createSession(contextOf(workspaceId))));
  await enforceRetention(env, inDays(29));
  expect(await count('sessions')).toBe(110);
  await enforceRetention(env, inDays(31));
  expect([await count('sessions'), await count('workspaces')]).toEqual([10, 2]);
  await enforceRetention(env, inDays(31));
  expect([await count('sessions'), await count('workspaces')]).toEqual([0, 1]);
  await expect(sessionObject(contextOf(workspaceId), sessions[0]).describe()).rejects.toMatchObject({
    data: { status: 404 },
  });
});

test('a closed workspace with a long history stops being checked at once, and goes a bounded piece at a time', async () => {
  const workspaceId = await welcomeGuest(db, undefined);
  const { id } = await createMonitor(contextOf(workspaceId), { domain: 'flower-shop.local', interval_minutes: 5 });
  await env.DB.prepare(
    `with recursive n(i) as (select 1 union all select i + 1 from n where i < 20500)
     insert into monitor_results (monitor_id, seq, ok, latency_ms, tries, changes, notable, checked_at)
     select ?, i, 1, 1, 1, '[]', 0, ? from n`,
  )
    .bind(id, new Date().toISOString())
    .run();
  await closeWorkspace(db, workspaceId);
  await enforceRetention(env, inDays(0));
  expect([await count('monitor_results'), await count('monitors where paused')]).toEqual([500, 1]);
  await enforceRetention(env, inDays(0));
  expect([await count('monitor_results'), await count('monitors')]).toEqual([0, 0]);
});
