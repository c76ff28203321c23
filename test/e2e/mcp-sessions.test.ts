import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { afterAll, beforeEach, expect, test } from 'vitest';
import { dist } from '../../scripts/paths.ts';
import { cartwright } from '../support/command.ts';
import { eventually } from '../support/eventually.ts';
import { sharedApp } from '../support/shared.ts';
import { startStatefulStore } from '../support/stateful-store.ts';

const app = await sharedApp();
const store = await startStatefulStore();
afterAll(store.close);
beforeEach(store.reset);

const counts = () => ({ deletes: store.deletes().length, open: store.open.size });

test('the command ends its MCP session, and leaves though the store never answers that', async () => {
  store.answerDelete = () => undefined;
  expect(await cartwright(['tools', store.origin, '--json'])).toMatchObject({ code: 0, json: { ok: true } });
  await eventually(() => expect(counts()).toEqual({ deletes: 1, open: 0 }));
});

test('a program that uses the library ends it before it exits', async () => {
  const library = pathToFileURL(join(dist, 'cli', 'library.js'));
  const program = `await (await import('${library}')).listTools({ domain: '${store.origin}' })`;
  await promisify(execFile)(process.execPath, ['--input-type=module', '-e', program]);
  await eventually(() => expect(counts()).toEqual({ deletes: 1, open: 0 }));
});

test("deleting a session ends its own, and so does the end of a monitor's check", async () => {
  const post = async (path: string, body?: object) => (await app.api('POST', path, body)).body;
  const sessions = [await post('/sessions'), await post('/sessions')];
  for (const { id } of sessions) await post('/inspect/tools', { domain: store.origin, session_id: id });
  await app.api('DELETE', `/sessions/${sessions[0].id}`);
  await eventually(() => expect(counts()).toEqual({ deletes: 1, open: 1 }));
  const { id } = await post('/monitors', { domain: store.origin, interval_minutes: 60, paused: true });
  expect(await post(`/monitors/${id}/run`)).toMatchObject({ ok: true });
  expect(counts()).toEqual({ deletes: 2, open: 1 });
});
