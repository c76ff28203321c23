import { createExecutionContext } from 'cloudflare:test';
import { env } from 'cloudflare:workers';
import { expect, test } from 'vitest';
import { findConnection, releaseConnection, saveConnection } from '../../workers/db/connections.ts';
import { openDatabase } from '../../workers/db/database.ts';
import worker from '../../workers/index.ts';
import { OWNER } from '../../workers/runtime/caller.ts';
import { createSession } from '../../workers/services/sessions.ts';

/** Asks the API while the session's object fails once, with the marks that the platform gives such an error. */
async function askDuring(marks: object, path: (id: string) => string, body?: object) {
  const id = await createSession({ env, caller: OWNER });
  let stubs = 0;
  const broken = new Proxy({}, { get: () => () => Promise.reject(Object.assign(new Error('Reset.'), marks)) });
  const SESSIONS = { getByName: (name: string) => (stubs++ === 0 ? broken : env.SESSIONS.getByName(name)) };
  const request = new Request(`http://localhost/api/v1${path(id)}`, {
    headers: { authorization: `Bearer ${env.CARTWRIGHT_TOKEN}`, 'content-type': 'application/json' },
    ...(body && { method: 'POST', body: JSON.stringify({ ...body, session_id: id }) }),
  });
  const response = await worker.fetch(request, { ...env, SESSIONS }, createExecutionContext());
  return [response.status, (await response.json()).code, response.headers.has('retry-after'), stubs];
}

test('a read is made again after a restart, but not after an overload', async () => {
  const timeline = (id: string) => `/sessions/${id}/timeline`;
  expect(await askDuring({ retryable: true }, timeline)).toEqual([200, undefined, false, 2]);
  expect(await askDuring({ retryable: true, overloaded: true }, timeline)).toEqual([503, 'busy', true, 1]);
  expect(await askDuring({}, timeline)).toEqual([500, 'internal_error', false, 1]);
});

test('an interrupted call is neither repeated nor invited again', async () => {
  const call = { domain: 'flower-shop.local', tool: 'complete_checkout' };
  expect(await askDuring({ retryable: true }, () => '/inspect/call', call)).toEqual([500, 'interrupted', false, 1]);
});

test('a refreshed token is kept though D1 loses the first write', async () => {
  const db = openDatabase(env.DB);
  const key = { workspaceId: 'owner', id: 'con_1' };
  const facts = { domain: 'example.com', kind: 'oauth', status: 'connected', details: {}, busyUntil: 1, createdAt: '' };
  await saveConnection(db, { ...key, ...facts, sealed: 'old' });
  let writes = 0;
  const lost = { bind: () => ({ run: () => Promise.reject(new Error('D1_ERROR: Network connection lost.')) }) };
  const flaky = openDatabase({ prepare: (query: string) => (writes++ === 0 ? lost : env.DB.prepare(query)) });
  await releaseConnection(flaky, key, { sealed: 'new' });
  expect([writes, (await findConnection(db, key))?.sealed]).toEqual([2, 'new']);
});
