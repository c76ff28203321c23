import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { choosePort } from '../../cli/serve/port.ts';
import { dist, root } from '../../scripts/paths.ts';

// What `npm run deploy -- --dry-run` builds, run by wrangler itself: Pages in front, the Worker behind a binding.

const folder = mkdtempSync(join(tmpdir(), 'cartwright-pages-'));
const wrangler = join(root, 'node_modules', 'wrangler', 'bin', 'wrangler.js');
const env = {
  ...process.env,
  WRANGLER_SEND_METRICS: 'false',
  WRANGLER_SEND_ERROR_REPORTS: 'false',
  WRANGLER_HIDE_BANNER: 'true',
  CLOUDFLARE_CF_FETCH_ENABLED: 'false',
  XDG_CONFIG_HOME: folder,
};
const node = (...args: string[]) => promisify(execFile)(process.execPath, args, { env, cwd: root });

let plan: string;
let origin: string;
let pages: ReturnType<typeof spawn>;

beforeAll(async () => {
  plan = (await node('scripts/deploy.ts', '--dry-run')).stdout;
  const port = await choosePort('0');
  origin = `http://127.0.0.1:${port}`;
  const config = JSON.parse(readFileSync(join(dist, 'deploy', 'worker', 'wrangler.json'), 'utf8'));
  Object.assign(config.vars, { CARTWRIGHT_ORIGIN: origin, CARTWRIGHT_SECRET: 's'.repeat(32) });
  // Workers AI exists only on Cloudflare, and the UI's files must be seen to come from Pages.
  const workerConfig = join(folder, 'wrangler.json');
  writeFileSync(workerConfig, JSON.stringify({ ...config, ai: undefined, assets: undefined }));
  const state = ['--persist-to', join(folder, 'state')];
  await node(wrangler, 'd1', 'migrations', 'apply', 'DB', '--local', '--config', workerConfig, ...state);

  const address = ['--ip', '127.0.0.1', '--port', `${port}`, '--inspector-port', '0'];
  const args = [wrangler, 'pages', 'dev', '-c', 'wrangler.json', '-c', workerConfig, ...address, ...state];
  pages = spawn(process.execPath, args, {
    env,
    cwd: join(dist, 'deploy', 'pages'),
    detached: true,
    stdio: 'ignore',
  });
  await vi.waitUntil(async () => (await fetch(`${origin}/api/v1/status`).catch(() => undefined))?.ok, {
    timeout: 90_000,
    interval: 250,
  });
}, 240_000);

afterAll(async () => {
  if (pages?.pid && pages.exitCode === null) {
    process.kill(-pages.pid, 'SIGTERM');
    await once(pages, 'exit');
  }
  rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
});

test('the dry run prints its plan', () => {
  expect(plan).toMatch(
    /The plan:\n {2}1\. Check that the account is on Workers Paid.*\n {2}2\. Create, if missing, the D1 database/,
  );
  expect(plan).toContain('Nothing was sent.');
});

test('Pages serves the UI under its policy, and forwards the platform profile', async () => {
  const page = await fetch(`${origin}/sessions`, { headers: { accept: 'text/html' } });
  expect(page.headers.get('content-security-policy')).toContain("script-src 'self'");
  expect(await page.text()).toContain('<title>');
  expect((await (await fetch(`${origin}/profiles/2026-08-25.json`)).json()).ucp.version).toBe('2026-08-25');
});

test("a guest's cookie and live timeline work through Pages", async () => {
  const arrival = await fetch(`${origin}/api/v1/me/session`, { method: 'POST', headers: { origin } });
  const cookie = arrival.headers
    .getSetCookie()
    .map((line) => line.split(';')[0])
    .join('; ');
  const headers = { origin, cookie, 'content-type': 'application/json' };
  const post = async (path: string, body: object) =>
    (await fetch(`${origin}/api/v1${path}`, { method: 'POST', headers, body: JSON.stringify(body) })).json();
  const { id } = await post('/sessions', {});

  const socket = new WebSocket(`${origin.replace('http', 'ws')}/api/v1/sessions/${id}/live`, {
    headers: { origin, cookie },
  });
  const events: unknown[] = [];
  socket.addEventListener('message', ({ data }) => events.push(JSON.parse(data)));
  await once(socket, 'open');
  expect((await post('/inspect/discover', { domain: 'flower-shop.local', session_id: id })).ok).toBe(true);
  await expect
    .poll(() => events, { timeout: 30_000 })
    .toContainEqual(expect.objectContaining({ seq: 1, type: 'discover' }));
  socket.close();
});
