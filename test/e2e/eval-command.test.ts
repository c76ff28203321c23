import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { dist } from '../../scripts/paths.ts';
import { cartwright, spawnCommand } from '../support/command.ts';
import { eachTrial, taskFile, VASE } from '../support/evals.ts';
import { calling, startModelServer } from '../support/model-servers.ts';
import { lines } from '../support/store-client.ts';
import { startTestStore } from '../support/test-store.ts';

const KEY = 'sk-test-abcdefghijklmnop';
const cwd = mkdtempSync(join(tmpdir(), 'cartwright-eval-'));
const [model, store] = await Promise.all([startModelServer(), startTestStore()]);
afterAll(async () => {
  await Promise.all([model.close(), store.close()]);
  rmSync(cwd, { recursive: true });
});

const tasks = taskFile(`{ outcome: checkout_reached, items: [{ id: ${VASE}, quantity: 1 }], max_total: 3000 }`);
writeFileSync(join(cwd, 'tasks.yaml'), tasks);
const read = (file: string) => readFileSync(join(cwd, file), 'utf8');
const checkOut = (id: string) => calling('create_checkout', { checkout: { line_items: lines(id) } });
const env = { OPENAI_API_KEY: KEY };
const withModel = (more: string) =>
  `eval tasks.yaml --store ${store.url} --model openai:pretend --base-url ${model.origin}/v1 ${more}`.split(' ');

test('exits with 1 below the rate, and nothing that a model says drives the terminal or shows the key', async () => {
  model.will(eachTrial(checkOut('peonies-standard'), { text: `Bought!\u001b[2J\n::error::<b>${KEY}</b>` }));
  const args = withModel('--model scripted --trials 1 --min-pass-rate 80% -v --transcripts a -o a.html -o a.json');
  const { code, stdout, stderr } = await cartwright(args, { cwd, env });
  expect(code).toBe(1);
  expect(model.requests[0].headers.authorization).toBe(`Bearer ${KEY}`);
  expect(JSON.parse(read('a.json'))).toMatchObject({
    models: [
      { name: 'openai:pretend', trials: 1, passed: 0, pass_rate: 0, interval: [0, expect.closeTo(0.79)], tokens: 240 },
      { name: 'scripted', trials: 1, passed: 1, pass_rate: 1 },
    ],
    runs: [
      { task: 'Take one small glass vase to checkout', model: 'openai:pretend', passed: false, blame: 'model' },
      { model: 'scripted', passed: true, reason: null, blame: null },
    ],
  });
  expect(stdout).toMatch(/tasks\.yaml:2\n.*The checkout holds 1 × Peonies/);
  expect(stdout).toContain('Below the minimum pass rate of 80%: openai:pretend.');
  for (const text of [stderr, read('a/trial-1.txt')]) expect(text).toMatch(/Call:? +create_checkout/);
  for (const text of [stdout, stderr, read('a/trial-1.txt'), read('a.html')]) {
    expect(text).toContain('Bought!');
    for (const harm of ['\u001b', '::error', KEY]) expect(text).not.toContain(harm);
  }
  expect(read('a.html')).not.toContain('<b>');
  expect(read('a/trial-1.json') + read('a/progress.json')).not.toContain(KEY);
});

test('after a kill, --resume cancels what was open and repeats no finished trial', async () => {
  const args = withModel('--trials 2 --transcripts b --json');
  const child = spawnCommand(args, env, cwd);
  const done = { text: 'Done.' };
  model.will(checkOut(VASE), done, checkOut(VASE), () => {
    child.kill('SIGKILL');
    return done;
  });
  await once(child, 'close');

  const forgotten = await cartwright(args, { cwd, env });
  expect([forgotten.code, forgotten.stderr]).toEqual([2, expect.stringContaining('Give --resume')]);
  const changed = await cartwright([...args, '--resume', '--connection', 'rest'], { cwd, env });
  expect([changed.code, changed.stderr]).toEqual([2, expect.stringContaining('other tasks, models')]);

  store.requests.length = 0;
  model.will(eachTrial(checkOut(VASE), done));
  const { code, json } = await cartwright([...args, '--resume'], { cwd, env });
  expect([code, json.models[0].passed, model.requests.length]).toEqual([0, 2, 2]);
  expect(store.requests.filter(({ body }) => body.includes('"name":"cancel_checkout"'))).toHaveLength(2);
});

test('--draft writes a new file, and never over one', async () => {
  const draft = (file: string) => cartwright(['eval', file, '--store', 'flower-shop.local', '--draft'], { cwd });
  expect((await draft('new.yaml')).code).toBe(0);
  expect(read('new.yaml').match(/- task:/g)).toHaveLength(5);
  expect([(await draft('tasks.yaml')).code, read('tasks.yaml')]).toEqual([2, tasks]);
});

test('the library drafts, evaluates and resumes', async () => {
  const { draftTasks, evaluate } = await import(join(dist, 'cli', 'library.js'));
  const domain = 'flower-shop.local';
  const input = { domain, tasks: (await draftTasks({ domain, count: 1 })).tasks };
  const seen = [];
  const onTrial = ({ number }, { kind }) => seen.push(`${kind} ${number}`);
  const first = await evaluate({ ...input, trials: 1 }, { onTrial });
  const second = await evaluate({ ...input, trials: 2 }, { onTrial, resume: first });
  expect([seen, second.models[0].passed]).toEqual([['session 1', 'session 2'], 2]);
});
