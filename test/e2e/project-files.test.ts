import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { cartwright } from '../support/command.ts';
import { startTestStore } from '../support/test-store.ts';

const shop = await startTestStore();
afterAll(shop.close);

const SCENARIO = 'name: Roses\ntransports: [rest]\nsteps:\n  - search: rose\n';
const CONFIG = `store: ${shop.url}\ntests: a.yaml\n`;

function project(files: Record<string, string>) {
  const cwd = mkdtempSync(join(tmpdir(), 'cartwright-project-'));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  for (const [name, text] of Object.entries({ 'a.yaml': SCENARIO, ...files })) {
    mkdirSync(dirname(join(cwd, name)), { recursive: true });
    writeFileSync(join(cwd, name), text);
  }
  return {
    run: (...args: string[]) => cartwright(args, { cwd }),
    read: (name: string) => readFileSync(join(cwd, name), 'utf8'),
  };
}

test('cartwright.yml is read, a header may be a number, and --json wins over its format', async () => {
  const { run } = project({ 'cartwright.yml': `${CONFIG}format: junit\nheader:\n  X-Key: 012345\n` });
  expect((await run('test', '.', '--json')).json).toMatchObject({ verdict: 'pass' });
  expect(shop.requests.at(-1)?.headers['x-key']).toBe('012345');
});

test('an @file is beside the file that names it, and a switch may come from the environment', async () => {
  const { run } = project({
    'ci/c.yaml': `store: ${shop.url}\ntests: pay.yaml\npayment: "@card.json"\nsandbox: \${IS_SANDBOX:-true}\n`,
    'ci/card.json': '{"token": "tok_visa"}',
    'ci/pay.yaml': `${SCENARIO}  - checkout: { items: [{ id: glass-vase-small }] }\n  - pay:\n`,
  });
  expect(await run('test', '--config', 'ci/c.yaml')).toMatchObject({ code: 0, stderr: '' });
});

test.each([
  ['allow-purchase: true', 'cartwright.yaml:3: allow-purchase: It is for one run'],
  ['---\nsandbox: true', 'cartwright.yaml:4: The options go in one document'],
  ['sandbox: maybe', 'cartwright.yaml:3: sandbox: Must be true or false'],
])('%j in cartwright.yaml is refused', async (line, words) => {
  const { run } = project({ 'cartwright.yaml': CONFIG + line });
  expect(await run('test')).toMatchObject({ code: 2, stderr: expect.stringContaining(words) });
});

test.each([
  [['test', '-o', 'known.json'], 'known.json'],
  [['test', '--format', 'json', '-o', 'a.yaml'], 'a.yaml'],
  [['audit', '--only', 'profile-readable', '--record', 'known.json'], 'known.json'],
])('%j does not overwrite %s', async (args, name) => {
  const { run, read } = project({
    'cartwright.yaml': `${CONFIG}baseline: known.json`,
    'known.json': '{"findings": []}',
  });
  const before = read(name);
  expect([(await run(...args)).code, read(name)]).toEqual([2, before]);
});

test('a first baseline may be in a new folder', async () => {
  const { run, read } = project({ 'cartwright.yaml': CONFIG });
  expect((await run('test', '--update-baseline', '--baseline', 'ci/known.json')).code).toBe(0);
  expect(JSON.parse(read('ci/known.json'))).toEqual({ findings: [] });
});
