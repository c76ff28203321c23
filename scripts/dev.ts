import { watch } from 'node:fs';
import { join } from 'node:path';
import { createServer } from 'vite';
import { launch, type Running } from '../cli/serve/launch.ts';
import { choosePort } from '../cli/serve/port.ts';
import { buildStale } from './build/index.ts';
import { dist, root } from './paths.ts';

// Vite serves the UI with hot reloading, in front of a Worker that is rebuilt and restarted when its source changes.
const SETTLE_MS = 150;
const port = await choosePort(process.env.PORT);
process.env.PORT = String(await choosePort('0'));

let worker: Running | undefined;

async function restartWorker(): Promise<void> {
  try {
    await buildStale(worker ? ['worker'] : ['worker', 'web']);
    await worker?.stop();
    worker = await launch({ dist, defaultDataDir: join(root, '.cartwright') });
    console.log(`Worker started. UI and API: http://localhost:${port}  Owner's token: ${worker.token}`);
  } catch (error) {
    console.error(error instanceof Error ? error.message : error);
  }
}

const toWorker = { target: `http://127.0.0.1:${process.env.PORT}`, ws: true };
const vite = await createServer({
  root: join(root, 'web'),
  server: {
    host: '127.0.0.1',
    port,
    strictPort: true,
    cors: false,
    proxy: { '/api/': toWorker, '/profiles/': toWorker, '^/mcp(\\?|$)': toWorker },
  },
});
await vite.listen();

let restarting = restartWorker();
let timer: NodeJS.Timeout | undefined;
for (const source of ['workers', 'durable-objects', 'migrations', 'wrangler.toml']) {
  watch(join(root, source), { recursive: true }, () => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      restarting = restarting.then(restartWorker);
    }, SETTLE_MS);
  });
}
