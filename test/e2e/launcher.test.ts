import { execFileSync, spawn } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { afterAll, expect, test, vi } from 'vitest';
import { choosePort } from '../../cli/serve/port.ts';
import { root } from '../../scripts/paths.ts';
import { NPM_START, startApp } from '../support/app.ts';
import { startServer } from '../support/server.ts';

const folder = mkdtempSync(join(tmpdir(), 'cartwright-launcher-'));
afterAll(() => rmSync(folder, { recursive: true, force: true }));

test("the owner's token is generated once, kept privately, printed, and good after a restart", async () => {
  const dataDir = join(folder, 'a folder with spaces');
  const app = await startApp({ CARTWRIGHT_DATA_DIR: dataDir, CARTWRIGHT_TOKEN: '' }, NPM_START);
  try {
    const token = /Owner's token: (\S+)/.exec(app.output())[1];
    expect(readFileSync(join(dataDir, 'secrets.json'), 'utf8')).toContain(token);
    expect(statSync(join(dataDir, 'secrets.json')).mode & 0o077).toBe(0);
    await app.api('PATCH', '/settings', { buyer_context: { currency: 'EUR' } }, { token });
    await app.restart();
    expect((await app.api('GET', '/settings', undefined, { token })).body.buyer_context).toEqual({ currency: 'EUR' });
  } finally {
    await app.stop();
  }
});

test('on a first start, everything works from the moment that the status route answers', async () => {
  const PORT = String(await choosePort('0'));
  const starting = startApp({ PORT });
  const ask = (method: string, path: string) =>
    fetch(`http://127.0.0.1:${PORT}/api/v1${path}`, { method }).catch(() => undefined);
  await vi.waitUntil(async () => (await ask('GET', '/status'))?.ok, { timeout: 90_000, interval: 1 });
  const first = await ask('POST', '/me/session');
  await (await starting).stop();
  expect(first.status).toBe(200);
});

test('a taken port is a clear error', async () => {
  const squatter = await startServer(() => 'taken');
  await expect(startApp({ PORT: String(squatter.port) })).rejects.toThrow(`Port ${squatter.port} is already in use.`);
  await squatter.close();
});

test.each([
  [{ PORT: 'eighty' }, 'PORT must be a number'],
  [{ CARTWRIGHT_TOKEN: 'short' }, 'CARTWRIGHT_TOKEN must have 16 characters or more.'],
  [{ CARTWRIGHT_MODE: 'public' }, 'CARTWRIGHT_MODE must be "local" or "hosted".'],
  [{ CARTWRIGHT_RATE_GUEST: 'few' }, 'CARTWRIGHT_RATE_GUEST must be a whole number'],
])('the bad setting %o is named', async (settings, message) => {
  await expect(startApp({ ...settings, CARTWRIGHT_DATA_DIR: join(folder, 'bad') })).rejects.toThrow(message);
});

test('a data folder that is in use is refused', async () => {
  const app = await startApp();
  await expect(startApp({ CARTWRIGHT_DATA_DIR: app.dataDir })).rejects.toThrow(/is in use by the Cartwright on port/);
  await app.stop();
});

test('of servers started at the same moment on a new folder, one runs, with the secrets that are kept', async () => {
  const settings = { CARTWRIGHT_DATA_DIR: join(folder, 'raced'), CARTWRIGHT_TOKEN: '' };
  const starts = await Promise.allSettled([startApp(settings), startApp(settings), startApp(settings)]);
  const running = starts.flatMap((start) => (start.status === 'fulfilled' ? start.value : []));
  await Promise.all(running.map((app) => app.stop()));
  expect(starts.flatMap((start) => (start.status === 'rejected' ? start.reason.message : []))).toEqual([
    expect.stringContaining('is in use by'),
    expect.stringContaining('is in use by'),
  ]);
  const kept = JSON.parse(readFileSync(join(settings.CARTWRIGHT_DATA_DIR, 'secrets.json'), 'utf8'));
  expect(running[0].output()).toContain(kept.CARTWRIGHT_TOKEN);
  expect(running[0].output()).not.toContain('Warning');
});

test('a killed server leaves its folder free, even when its process id and port are in use again', async () => {
  const [app, other] = await Promise.all([startApp(), startServer(() => 'another program')]);
  try {
    await app.kill();
    writeFileSync(join(app.dataDir, 'running.json'), JSON.stringify({ pid: process.pid, port: other.port }));
    await app.restart();
    expect((await app.api('GET', '/status')).status).toBe(200);
  } finally {
    await Promise.all([app.stop(), other.close()]);
  }
});

function processTable() {
  const lines = execFileSync('ps', ['-A', '-o', 'pid=,ppid=,stat=,args='], { encoding: 'utf8' }).trim().split('\n');
  const rows = lines.map((line) => line.trim().split(/\s+/));
  return rows
    .filter(([, , state]) => !state.startsWith('Z'))
    .map(([pid, parent, , ...args]) => ({ pid, parent, command: args.join(' ') }));
}

function descendantsOf(pid: string, table = processTable()) {
  return table.filter(({ parent }) => parent === pid).flatMap((child) => [child, ...descendantsOf(child.pid, table)]);
}

test.each([
  ['npm', 'SIGTERM'],
  ['npm', 'SIGINT'],
  ['the launcher', 'SIGKILL'],
])('after %s gets %s, no process is left', async (target, signal) => {
  const env = { ...process.env, PORT: '0', CARTWRIGHT_DATA_DIR: join(folder, signal) };
  const npm = spawn('npm', ['start'], { cwd: root, env, detached: true, stdio: ['ignore', 'pipe', 'inherit'] });
  for await (const line of createInterface(npm.stdout)) if (line.includes('is ready')) break;
  const started = descendantsOf(String(npm.pid));
  const workerd = started.find(({ command }) => command.includes('workerd'));
  // Ctrl+C signals the whole group; a supervisor signals one process.
  const victim = { SIGTERM: npm.pid, SIGINT: -npm.pid, SIGKILL: Number(workerd.parent) }[signal];
  process.kill(victim, signal);
  const survivors = () => processTable().filter(({ pid }) => started.some((each) => each.pid === pid));
  await expect.poll(survivors, { timeout: 30_000, message: target }).toEqual([]);
});
