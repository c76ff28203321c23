import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { RequestError } from '../../workers/core/request-error.ts';

/** Miniflare needs 22.19, though the rest of the command runs on Node 20. */
export function nodeCanServe(): boolean {
  const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);
  return major > 22 || (major === 22 && minor >= 19);
}

/** Runs this same command on the Node that was installed with the package, and ends when that does. */
export function rerunOnNewerNode(): void {
  const folder = dirname(createRequire(import.meta.url).resolve('node/package.json'));
  const node = join(folder, 'bin', process.platform === 'win32' ? 'node.exe' : 'node');
  if (!existsSync(node)) {
    const detail = `Serving needs Node 22.19 or later. This is ${process.version}, and the newer one that comes with Cartwright is missing because install scripts were off. Upgrade Node, or install again with them on.`;
    throw new RequestError(400, 'node_too_old', detail);
  }
  // The channel closes when this process ends, however it does, which tells the other to stop.
  const child = spawn(node, process.argv.slice(1), { stdio: ['inherit', 'inherit', 'inherit', 'ipc'] });
  // It may have calls to wait for, and tells a signal that reaches it twice from a second one.
  for (const signal of ['SIGINT', 'SIGTERM'] as const) process.on(signal, () => child.kill(signal));
  child.on('exit', (code) => process.exit(code ?? 1));
}
