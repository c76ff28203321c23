import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { dist, root } from '../../scripts/paths.ts';
import { OFFLINE_CHROME_FLAGS } from './offline-chrome.ts';

const OWNER_TOKEN = 'owner-token-for-the-tests';

const SERVE = [join(dist, 'cli', 'main.js'), 'serve'];
export const NPM_START = [join(root, 'scripts', 'setup.mjs'), 'scripts/start.ts'];

export type App = Awaited<ReturnType<typeof startApp>>;

/**
 * Runs `cartwright serve` on a free port and an empty data folder. `settings` are environment variables.
 * `app.api('POST', '/tokens', body)` answers `{ status, headers, body }`, as the owner unless `token` says otherwise.
 */
export async function startApp(settings: Record<string, string> = {}, command = SERVE) {
  const dataDir = settings.CARTWRIGHT_DATA_DIR ?? mkdtempSync(join(tmpdir(), 'cartwright-'));
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('CARTWRIGHT_'));
  const env = {
    ...Object.fromEntries(inherited),
    PORT: '0',
    CARTWRIGHT_TOKEN: OWNER_TOKEN,
    CARTWRIGHT_DATA_DIR: dataDir,
    CARTWRIGHT_CHROME_FLAGS: OFFLINE_CHROME_FLAGS,
    ...settings,
  };
  let output = '';
  let running = await launch(command, env, (text) => (output += text));
  const { url } = running;

  async function api(method: string, path: string, body?: unknown, options: RequestOptions = {}) {
    const { token = env.CARTWRIGHT_TOKEN, headers } = options;
    const response = await fetch(`${url}/api/v1${path}`, {
      method,
      headers: {
        ...(token && { authorization: `Bearer ${token}` }),
        ...(body !== undefined && { 'content-type': 'application/json' }),
        ...headers,
      },
      body: body === undefined ? undefined : JSON.stringify(body),
    });
    const text = await response.text();
    const isJson = /json/.test(response.headers.get('content-type') ?? '');
    return { status: response.status, headers: response.headers, body: isJson ? JSON.parse(text) : text };
  }

  return {
    url,
    token: env.CARTWRIGHT_TOKEN,
    dataDir,
    /** Of the launcher, which leads the process group. */
    pid: () => running.pid,
    api,
    /** Everything printed so far, logs included. */
    output: () => output,
    /** Fires the scheduled handler, and waits for it. */
    tick: async () => (await fetch(`${url}/cdn-cgi/local/scheduled?cron=*+*+*+*+*`)).text(),
    /** `kill -9`, of the launcher and of workerd. */
    kill: () => running.kill(),
    /** Kills it if it still runs, and starts it again on the same port and data. */
    async restart(changed: Record<string, string> = {}) {
      await running.kill();
      running = await launch(command, { ...env, ...changed, PORT: new URL(url).port }, (text) => (output += text));
    },
    async stop() {
      await running.kill('SIGTERM');
      if (!settings.CARTWRIGHT_DATA_DIR) rmSync(dataDir, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}

interface RequestOptions {
  token?: string | null;
  headers?: Record<string, string>;
}

async function launch(command: string[], env: NodeJS.ProcessEnv, onOutput: (text: string) => void) {
  // A process group of its own, so that one signal reaches workerd too. `serve` ends when the channel closes.
  const child = spawn(process.execPath, command, {
    env,
    detached: true,
    stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
  });
  const exited = once(child, 'exit');
  let printed = '';
  const url = await new Promise<string>((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream?.setEncoding('utf8').on('data', (text: string) => {
        onOutput(text);
        if (text.includes('"level":"error"')) console.error(text);
        if (printed.length < 20_000) printed += text;
        const ready = /ready at (\S+) /.exec(printed);
        if (ready?.[1]) resolve(ready[1]);
      });
    }
    child.once('close', (code) => reject(new Error(`Cartwright exited with ${code}:\n${printed}`)));
  });

  function signalGroup(signal: NodeJS.Signals) {
    try {
      process.kill(-Number(child.pid), signal);
    } catch {
      // It has already gone.
    }
  }
  const killOnExit = () => signalGroup('SIGTERM');
  process.once('exit', killOnExit);

  async function kill(signal: NodeJS.Signals = 'SIGKILL') {
    process.off('exit', killOnExit);
    signalGroup(signal);
    await exited;
    while (await fetch(`${url}/api/v1/status`).then(Boolean, () => false));
  }
  return { url, kill, pid: child.pid };
}
