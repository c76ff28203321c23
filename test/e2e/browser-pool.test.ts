import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import type { ServerResponse } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { type App, startApp } from '../support/app.ts';
import { QUICK_BROWSER } from '../support/browser.ts';
import { htmlPage, register, scriptPage, toolNames } from '../support/pages.ts';
import { startServer, type TestServer } from '../support/server.ts';

const BUSY = 'All browsers are still busy. Try again in a minute.';
const PATIENTLY = { timeout: 90_000 };
const scratch = mkdtempSync(join(tmpdir(), 'pool-'));
afterAll(() => rmSync(scratch, { recursive: true }));

describe('with 2 slots', () => {
  const pidFile = join(scratch, 'pids');
  const launched = () => readFileSync(pidFile, 'utf8').split('\n').filter(Boolean).map(Number);
  /** Each page keeps one stream open for as long as it lives. */
  const openPages = new Set<ServerResponse>();
  let mostOpen = 0;
  let gate = Promise.withResolvers<void>();
  let app: App;
  let site: TestServer;

  beforeAll(async () => {
    const chrome = join(scratch, 'chrome');
    writeFileSync(chrome, `#!/bin/sh\necho $$ >> '${pidFile}'\nexec '${QUICK_BROWSER.CHROME_PATH}' "$@"\n`, {
      mode: 0o755,
    });
    site = await startServer(async ({ path }, response) => {
      if (path === '/gate') return gate.promise.then(() => new Response(register('present', '() => fetch("/hang")')));
      if (path === '/') return htmlPage('<script>new EventSource("/presence")</script><script src="/gate"></script>');
      if (path !== '/presence') return undefined;
      mostOpen = Math.max(mostOpen, openPages.add(response).size);
      response.on('close', () => openPages.delete(response));
      response.writeHead(200, { 'content-type': 'text/event-stream' }).flushHeaders();
    });
    app = await startApp({ CHROME_PATH: chrome, CARTWRIGHT_BROWSERS: '2', CARTWRIGHT_BROWSER_WAIT_MS: '10000' });
  });
  afterAll(() => Promise.all([app.stop(), site.close()]));
  beforeEach(() => {
    gate = Promise.withResolvers();
    mostOpen = 0;
  });

  const status = async () => (await app.api('GET', '/browsers')).body;
  const read = async () => (await app.api('POST', '/inspect/webmcp', { domain: site.host, screenshot: false })).body;

  function killBrowsers() {
    for (const pid of launched()) process.kill(-pid, 'SIGKILL');
    writeFileSync(pidFile, '');
  }

  async function burst(midway: () => unknown) {
    const reading = Promise.all(Array.from({ length: 12 }, read));
    await expect.poll(status, PATIENTLY).toMatchObject({ free: 0, waiting: 10, position: 1 });
    await expect.poll(() => openPages.size, PATIENTLY).toBe(2);
    await midway();
    gate.resolve();
    const outcomes = (await reading).map((reply) => (reply.ok ? toolNames(reply).join() : reply.failure.message));
    await expect.poll(status, PATIENTLY).toMatchObject({ free: 2, waiting: 0, warm: 2 });
    await expect.poll(() => openPages.size, PATIENTLY).toBe(0);
    expect(outcomes.filter((outcome) => outcome !== 'present' && outcome !== BUSY)).toEqual([]);
    expect(mostOpen).toBe(2);
    return outcomes.filter((outcome) => outcome === 'present').length;
  }

  test('12 requests at once share 2 browsers', async () => {
    expect(await burst(() => {})).toBeGreaterThanOrEqual(2);
    expect(launched()).toHaveLength(2);
  });

  test('those that wait too long are told that all are busy', async () => {
    expect(await burst(() => expect.poll(status, PATIENTLY).toMatchObject({ waiting: 0 }))).toBe(2);
  });

  test('browsers that are killed midway are replaced', async () => {
    expect(await burst(killBrowsers)).toBeGreaterThanOrEqual(2);
    expect(launched()).toHaveLength(2);
  });

  test('a call is not made again after its browser is killed', async () => {
    gate.resolve();
    const calls = () => site.requests.filter(({ path }) => path === '/hang').length;
    const calling = app.api('POST', '/inspect/call', {
      domain: site.host,
      transport: 'webmcp',
      tool: 'present',
      allow_tools: ['present'],
    });
    await expect.poll(calls, PATIENTLY).toBe(1);
    killBrowsers();
    expect((await calling).body.failure.code).toBe('outcome_unknown');
    await expect.poll(status, PATIENTLY).toMatchObject({ free: 2 });
    expect(calls()).toBe(1);
  });

  test('no browser outlives a launcher that is killed', async () => {
    gate.resolve();
    const session_id = (await app.api('POST', '/sessions')).body.id;
    await app.api('POST', '/inspect/webmcp', { domain: site.host, session_id });
    await expect.poll(() => openPages.size, PATIENTLY).toBe(1);
    await app.kill();
    await expect.poll(() => openPages.size, PATIENTLY).toBe(0);
  });
});

describe('when hosted', () => {
  let app: App;
  let listener: TestServer;

  beforeAll(async () => {
    listener = await startServer(() => scriptPage(register('inside')));
    app = await startApp({ CARTWRIGHT_MODE: 'hosted', CARTWRIGHT_DAILY_BROWSER_SECONDS: '600' });
  });
  afterAll(() => Promise.all([app.stop(), listener.close()]));
  const read = async (input: object) => (await app.api('POST', '/inspect/webmcp', input)).body;

  test('a private address is refused, whether typed or redirected to', async () => {
    const failure = { code: 'not_public', message: 'That address is not a public web page.' };
    expect(await read({ url: listener.origin })).toMatchObject({ failure });
    expect(await read({ domain: 'page-private-redirect.flower-shop.local' })).toMatchObject({ failure });
    expect((await app.api('POST', '/inspect/embedded', { url: listener.origin })).body.failure.code).toBe('not_public');
    expect(listener.requests).toEqual([]);
  });

  test("a page's request for a private address is blocked, and its tools are still read", async () => {
    const reply = await read({ domain: 'page-private-request.flower-shop.local' });
    expect(reply).toMatchObject({ ok: true, advice: [{ code: 'page_requests_blocked' }] });
  });

  test('browser time is counted', async () => {
    await read({ domain: 'flower-shop.local' });
    expect((await app.api('GET', '/usage')).body.browser_seconds.used).toBeGreaterThan(0);
  });
});

test('with no browser, the reply says how to get one and the rest works', async () => {
  const app = await startApp({ CHROME_PATH: join(scratch, 'absent') });
  try {
    const { failure } = (await app.api('POST', '/inspect/webmcp', { domain: 'flower-shop.local' })).body;
    expect(failure).toMatchObject({ code: 'browser_unavailable', fix: expect.stringContaining('CHROME_PATH') });
    expect((await app.api('GET', '/browsers')).body.installed).toBe(false);
    expect((await app.api('POST', '/inspect/tools', { domain: 'flower-shop.local' })).body.ok).toBe(true);
  } finally {
    await app.stop();
  }
});
