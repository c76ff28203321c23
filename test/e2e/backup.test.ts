import { execFileSync, spawnSync } from 'node:child_process';
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { readWorkerConfig } from '../../cli/serve/worker-config.ts';
import { backUpDatabase, restoreDatabase } from '../../scripts/backup/remote.ts';
import { dist, root } from '../../scripts/paths.ts';
import { type App, startApp } from '../support/app.ts';
import { changeDatabase, moveTimes, storedRows } from '../support/data-folder.ts';
import { packFolder } from '../support/release.ts';
import { makeOneOfEach, SHORT_AUDIT } from '../support/resources.ts';

const folder = mkdtempSync(join(tmpdir(), 'cartwright-backup-'));
const at = (name: string) => join(folder, name);
afterAll(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));

const SCENARIO = 'name: "A \\n that was typed; it\'s kept"\r\nsteps:\n  - search: rosé 🌹;\n';
const IN_OBJECTS = /^\/(sessions|runs|audits|comparisons|evaluations)\//;
const answers: Record<string, unknown> = {};
let whileRunning: ReturnType<typeof npmRun>;

function npmRun(script: string, dataDir: string, ...args: string[]) {
  const env = { ...process.env, CARTWRIGHT_DATA_DIR: at(dataDir) };
  return spawnSync(process.execPath, [join(root, 'scripts', 'backup.ts'), script, ...args], { env, encoding: 'utf8' });
}

const read = async (app: App, path: string) =>
  JSON.parse(JSON.stringify((await app.api('GET', path)).body).replaceAll(/localhost:\d+/g, 'HOST'));

async function expectRestored(dataDir: string, paths: string[], more?: (app: App) => Promise<void>) {
  const app = await startApp({ CARTWRIGHT_DATA_DIR: at(dataDir) });
  try {
    for (const path of paths) expect(await read(app, path), path).toEqual(answers[path]);
    const { exchanges } = (await app.api('POST', '/inspect/discover', { domain: 'hotel.local' })).body;
    expect(exchanges[0].request.headers).toHaveProperty('authorization');
    await more?.(app);
  } finally {
    await app.stop();
  }
}

async function fill(app: App) {
  const { tokens: _token, connections: _connection, ...ids } = await makeOneOfEach(app.api, 'marker', SHORT_AUDIT);
  await app.api('PATCH', `/monitors/${ids.monitors}`, { paused: true });
  await app.api('POST', `/monitors/${ids.monitors}/run`);
  await app.api('PATCH', `/monitors/${ids.monitors}`, { scenario: SCENARIO });
  const manifest = { filler: "rosé's 🌹;\n".repeat(69_000) };
  const { result_id } = (await app.api('POST', '/inspect/discover', { manifest })).body;
  const paths = [...Object.entries(ids).map(([things, id]) => `/${things}/${id}`), `/results/${result_id}`];
  for (const path of [...paths, `/monitors/${ids.monitors}/results`, '/tokens', '/connections', '/model-keys'])
    answers[path] = await read(app, path);
  expect(Buffer.byteLength(JSON.stringify(answers[`/results/${result_id}`])) / 2 ** 20).toBeCloseTo(1, 1);
  whileRunning = npmRun('backup', 'data', at('too-soon'));
}

beforeAll(async () => {
  const app = await startApp({ CARTWRIGHT_DATA_DIR: at('data') });
  await fill(app).finally(app.stop);
});

describe('the data folder', () => {
  test('is not copied while Cartwright runs', () => {
    expect(whileRunning).toMatchObject({ status: 1, stderr: expect.stringMatching(/in use .* Stop it first/) });
    expect(existsSync(at('too-soon'))).toBe(false);
  });

  test('comes back whole, with its sessions, runs and audits, and overwrites nothing', async () => {
    expect(npmRun('backup', 'data', at('copy'))).toMatchObject({ status: 0 });
    expect(npmRun('backup', 'data', at('copy')).stderr).toContain('already exists');
    expect(npmRun('restore', 'data', at('copy')).stderr).toContain('already holds data');
    expect(npmRun('restore', 'restored', at('copy'))).toMatchObject({ status: 0 });
    await expectRestored('restored', Object.keys(answers));
  });

  test('is migrated before any alarm can fire, so one from a later release is left as it is', async () => {
    cpSync(at('data'), at('later'), { recursive: true });
    moveTimes(at('later'), -40 * 86_400_000);
    changeDatabase(at('later'), "insert into d1_migrations (name) values ('9999_later.sql')");
    const before = packFolder(at('later'), /^v3/);
    await expect(startApp({ CARTWRIGHT_DATA_DIR: at('later') })).rejects.toThrow(/exited with 2.*9999_later/s);
    const after = packFolder(at('later'), /^v3/);
    expect(Object.keys(after).filter((file) => after[file] !== before[file])).toEqual([]);
  });
});

/** An account whose D1 is a data folder's. Wrangler is the real one, told to work there. */
function deployment(dataDir: string, { hasWorker = false } = {}) {
  mkdirSync(at(dataDir), { recursive: true });
  function query(sql: string) {
    const files = readdirSync(at(dataDir), { recursive: true, encoding: 'utf8' });
    const file = files.find((name) => /d1.*[0-9a-f]{64}\.sqlite$/.test(name));
    const db = new DatabaseSync(file ? join(at(dataDir), file) : ':memory:');
    const results = db.prepare(sql).all();
    db.close();
    return [{ results }];
  }
  const account = {
    find: async (path: string) =>
      path.startsWith('/d1/') ? [{ name: 'cartwright', uuid: 'DB' }] : hasWorker || undefined,
    send: async (_method: string, path: string, body: { sql: string }) => path.endsWith('/query') && query(body.sql),
  };
  function wrangler(args: string[]) {
    const state = join(dirname(args[args.indexOf('--config') + 1]), '.wrangler');
    mkdirSync(state);
    symlinkSync(at(dataDir), join(state, 'state'));
    const local = args.map((arg) => (arg === '--remote' ? '--local' : arg));
    execFileSync(process.execPath, [join(root, 'node_modules', 'wrangler', 'bin', 'wrangler.js'), ...local]);
  }
  return { config: readWorkerConfig(dist), account, wrangler };
}

describe('D1', () => {
  beforeAll(() => backUpDatabase(deployment('data'), at('backup.sql')).then(() => {}));

  test('comes back in a new account, though its export is out of order and has a row past 100 KB', async () => {
    const dump = readFileSync(at('backup.sql'), 'utf8');
    expect(dump.indexOf('INSERT INTO "results"')).toBeLessThan(dump.indexOf('CREATE TABLE `workspaces`'));
    expect(Math.max(...dump.split('\n').map(({ length }) => length))).toBeGreaterThan(100_000);

    expect(await restoreDatabase(deployment('new'), at('backup.sql'))).toContain('the old CARTWRIGHT_SECRET');
    const rowsOf = (dataDir: string) => storedRows(at(dataDir)).filter((row) => /^v3.d1\S* (?!_|sqlite_)/.test(row));
    const kept = rowsOf('data').filter((row) => !/^\S+ (sessions|runs|audits|evaluations):/.test(row));
    expect(rowsOf('new').sort()).toEqual(kept.sort());

    cpSync(at('data/secrets.json'), at('new/secrets.json'));
    const inD1 = Object.keys(answers).filter((path) => !IN_OBJECTS.test(path));
    await expectRestored('new', inD1, async (app) => expect((await read(app, '/sessions')).sessions).toEqual([]));
  });

  test('keeps the lists of sessions, runs and audits where the Worker, and so their objects, remain', async () => {
    let sent = '';
    const wrangler = (args: string[]) => (sent = readFileSync(args[args.indexOf('--file') + 1], 'utf8'));
    await restoreDatabase({ ...deployment('same', { hasWorker: true }), wrangler }, at('backup.sql'));
    for (const table of ['sessions', 'runs', 'audits', 'evaluations']) expect(sent).toContain(`insert into "${table}"`);
  });

  test('is not restored over data, from a file that was cut short, or from a later release', async () => {
    await expect(restoreDatabase(deployment('data'), at('backup.sql'))).rejects.toThrow('is not empty');
    const dump = readFileSync(at('backup.sql'), 'utf8');
    for (const [text, reason] of [
      [dump.slice(0, dump.length / 2), 'is not a whole export'],
      [dump.slice(0, dump.indexOf('CREATE TABLE `monitors`')), 'is not a whole export'],
      [dump.replace('0000_initial.sql', '9999_later.sql'), 'from a later release'],
    ]) {
      writeFileSync(at('bad.sql'), text);
      await expect(restoreDatabase(deployment('none'), at('bad.sql'))).rejects.toThrow(reason);
    }
    expect(readdirSync(at('none'))).toEqual([]);
  });
});
