import { createExecutionContext, runDurableObjectAlarm, waitOnExecutionContext } from 'cloudflare:test';
import { env } from 'cloudflare:workers';
import { afterEach, beforeEach, expect, inject, it, vi } from 'vitest';
import { limits } from '../../workers/core/limits.ts';
import { openDatabase } from '../../workers/db/database.ts';
import worker from '../../workers/index.ts';
import { OWNER } from '../../workers/runtime/caller.ts';
import { sessionObject } from '../../workers/runtime/sessions.ts';
import { listStoreTools } from '../../workers/services/inspect.ts';
import { createSession } from '../../workers/services/sessions.ts';

const owner = { env, db: openDatabase(env.DB), caller: OWNER };
const endpoint = `${inject('awkwardOrigin')}/stateful-mcp`;
const deletes = () => vi.mocked(fetch).mock.calls.filter(([, init]) => init?.method === 'DELETE');

beforeEach(() => void vi.spyOn(globalThis, 'fetch'));
afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
});

it('a later request ends the MCP session that an earlier one left idle', async () => {
  async function askStatus() {
    const context = createExecutionContext();
    await worker.fetch(new Request('http://localhost/api/v1/status'), env, context);
    await waitOnExecutionContext(context);
  }
  await listStoreTools(owner, { endpoint });
  await askStatus();
  expect(deletes()).toEqual([]);
  vi.setSystemTime(Date.now() + limits.cacheMs);
  await askStatus();
  expect(deletes()).toMatchObject([[endpoint, { headers: { 'mcp-session-id': 'kept' } }]]);
});

it("a session's own alarm ends it, with no other request", async () => {
  const id = await createSession(owner);
  await sessionObject(owner, id).listTools({ endpoint });
  vi.setSystemTime(Date.now() + limits.cacheMs);
  await runDurableObjectAlarm(env.SESSIONS.getByName(id));
  expect(deletes()).toHaveLength(1);
});
