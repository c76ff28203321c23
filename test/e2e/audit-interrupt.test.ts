import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import { afterAll, expect, test } from 'vitest';
import { cartwright, spawnCommand } from '../support/command.ts';
import { heldStore, isOrder, openAt } from '../support/held-store.ts';

const folder = mkdtempSync(join(tmpdir(), 'cartwright-interrupt-'));
afterAll(() => rmSync(folder, { recursive: true }));

async function interrupted(args: string[], store: { reached: Promise<void> }, signal: NodeJS.Signals) {
  const child = spawnCommand(args);
  const told = Promise.withResolvers<void>();
  let stderr = '';
  child.stderr.on('data', (chunk) => {
    stderr += chunk;
    if (stderr.includes('Stopping')) told.resolve();
  });
  const closed = Promise.all([text(child.stdout), once(child, 'close')]);
  await store.reached;
  child.kill(signal);
  await Promise.race([told.promise, closed]);
  return { child, ended: closed.then(([stdout, [code]]) => ({ stdout, stderr, code })) };
}

test.each(['SIGINT', 'SIGTERM'] as const)('%s while paying names the order, cleans up and records', async (signal) => {
  const store = await heldStore(isOrder);
  const file = join(folder, `${signal}.json`);
  const { ended } = await interrupted(['audit', store.url, '--allow-purchase', '--record', file], store, signal);
  store.release();
  const { code, stdout } = await ended;
  const { left_behind } = JSON.parse(readFileSync(file, 'utf8'));
  expect([code, left_behind]).toMatchObject([3, [{ kind: 'order' }]]);
  expect(stdout).toMatch(/Inconclusive.*\n *The audit was interrupted/);
  expect(stdout).toContain(`order ${left_behind[0].id}`);
  expect(await openAt(store)).toEqual([]);
  expect((await cartwright(['replay', file])).code).toBe(3);
});

test('a second Ctrl-C quits at once, and lists what is left', async () => {
  const store = await heldStore((request) => /selected_option_id|cancel/.test(request));
  const { child, ended } = await interrupted(['audit', store.url], store, 'SIGINT');
  // Any sooner, and it would be taken for a launcher's echo of the first.
  await setTimeout(200);
  child.kill('SIGINT');
  const { code, stdout, stderr } = await ended;
  expect([code, stdout]).toEqual([130, '']);
  expect(stderr).toMatch(/Left in the store: .*cart cart_.*checkout \w/);
});

test('a replay cleans up too', async () => {
  let isReplay = false;
  const store = await heldStore((request) => isReplay && request.includes('selected_option_id'));
  const file = join(folder, 'whole.json');
  await cartwright(['audit', store.url, '--only', 'journey', '--record', file]);
  isReplay = true;
  const { ended } = await interrupted(['replay', file, store.url, '--json'], store, 'SIGINT');
  store.release();
  const { code, stdout } = await ended;
  expect([code, JSON.parse(stdout)]).toMatchObject([3, { ok: false, interrupted: true, left_behind: [] }]);
  expect(await openAt(store)).toEqual([]);
});
