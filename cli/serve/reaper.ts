import { type ChildProcess, spawn } from 'node:child_process';
import { subscribe } from 'node:diagnostics_channel';
import { toJson } from '../../workers/core/json-text.ts';

// Keeps the latest list of process ids that it is sent, and ends them when the pipe closes. Chrome leads a group.
const REAPER = `
let ids = [];
require('node:readline').createInterface(process.stdin)
  .on('line', (line) => { ids = JSON.parse(line); })
  .on('close', () => ids.flatMap((id) => [-id, id]).forEach((id) => { try { process.kill(id, 'SIGKILL'); } catch {} }));
`;

let started = false;

/**
 * Miniflare ends workerd and Chrome when we exit, but nothing of ours runs after `kill -9`, and they would live on,
 * holding the port. So a small process waits for our end, however it comes, and ends whatever we started.
 */
export function reapChildrenAfterUs(): void {
  if (started) return;
  started = true;
  const reaper = spawn(process.execPath, ['-e', REAPER], {
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
    windowsHide: true,
  });
  reaper.unref();
  reaper.stdin.on('error', () => {});
  const alive = new Set<number | undefined>();
  const report = (): boolean => reaper.stdin.write(`${toJson([...alive])}\n`);
  subscribe('child_process', (message) => {
    const child = (message as { process: ChildProcess }).process;
    child.once('spawn', () => alive.add(child.pid) && report());
    child.once('exit', () => alive.delete(child.pid) && report());
  });
}
