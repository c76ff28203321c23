import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { cartwright } from '../support/command.ts';
import { startTestStore } from '../support/test-store.ts';

const SHORT = ['--max-requests', '100'];
const folder = mkdtempSync(join(tmpdir(), 'cartwright-audit-'));
const file = (name: string) => join(folder, name);
const [store, broken] = await Promise.all([startTestStore(), startTestStore({ fault: 'variant-mismatch' })]);
afterAll(async () => {
  await Promise.all([store.close(), broken.close()]);
  rmSync(folder, { recursive: true });
});

test('a sound store passes, is recorded, and replays the same', async () => {
  const audited = await cartwright([
    'audit',
    store.url,
    '--format',
    'junit',
    '--record',
    file('run.json'),
    '--min-grade',
    'A',
    ...SHORT,
  ]);
  expect(audited.code, audited.stderr).toBe(0);
  expect(audited.stdout).toMatch(/^<\?xml[\s\S]*failures="0"/);
  expect(audited.stderr).toContain('Checkout over REST');
  expect(store.requests.filter(({ path, body }) => /\/complete|"complete_checkout"/.test(path + body))).toEqual([]);

  const replayed = await cartwright(['replay', file('run.json'), store.url]);
  expect([replayed.code, replayed.stdout]).toEqual([0, expect.stringContaining(', 0 changed')]);
  const changed = await cartwright(['replay', file('run.json'), broken.url, '--json']);
  expect([changed.code, changed.json.ok]).toEqual([1, false]);

  store.requests.length = 0;
  const offline = await cartwright(['replay', file('run.json'), '--format', 'junit']);
  expect([offline.code, offline.stdout, store.requests]).toEqual([0, audited.stdout, []]);
});

test('one run writes several reports, and a store with errors exits with 1', async () => {
  const outputs = ['a.xml', 'a.md', 'deeper/a.html', 'a.json'].map(file);
  const { code, stdout } = await cartwright(['audit', broken.url, ...outputs.flatMap((path) => ['-o', path])]);
  expect([code, stdout]).toEqual([1, expect.stringContaining('An agent gets stuck at: Cart')]);
  expect(outputs.map((path) => readFileSync(path, 'utf8').slice(0, 5))).toEqual(['<?xml', '# Aud', '<!doc', '{\n  "']);
});

test('a rule can be switched off, and the grade still gates', async () => {
  const target = ['audit', 'variant-mismatch.flower-shop.local', '--json'];
  const rules = (await cartwright(target)).json.findings
    .flatMap(({ rule, consequences }) => [rule, ...consequences])
    .join(',');
  const quiet = await cartwright([...target, '--disable', rules]);
  expect([quiet.code, quiet.json.findings]).toEqual([0, []]);
  const gated = await cartwright([...target, '--disable', rules, '--min-grade', 'B']);
  expect([gated.code, gated.stderr]).toEqual([1, expect.stringContaining('below --min-grade B')]);
});

test.each([
  [['--disable', 'no-such-rule'], 'There is no rule'],
  [['-o', file('a.pdf')], 'names no format'],
  [['--record', folder], 'it is a folder'],
  [['--record', file('b.json'), '-o', file('b.json')], 'named twice'],
])('%j is refused before the store is contacted', async (options, words) => {
  store.requests.length = 0;
  const { code, stderr } = await cartwright(['audit', store.url, ...options]);
  expect([code, stderr, store.requests]).toEqual([2, expect.stringContaining(words), []]);
});

test('a recording that was cut short is bad usage', async () => {
  writeFileSync(file('cut.json'), '{"kind":"audit","format_version":1,"calls":[');
  expect(await cartwright(['replay', file('cut.json')])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('cut short'),
  });
});

test.each(['mcp', 'rest'])(
  'an endpoint stands in place of the store, and only %s is then walked',
  async (transport) => {
    const shop = await startTestStore();
    const { code, json } = await cartwright([
      'audit',
      '--endpoint',
      `${shop.url}/${transport}`,
      '--transport',
      transport,
      '--json',
      ...SHORT,
    ]);
    await shop.close();
    expect([code, json.reached, json.findings]).toEqual([0, 'checkout', []]);
    expect(new Set(json.journey.map((step) => step.transport))).toEqual(new Set([transport]));
  },
);
