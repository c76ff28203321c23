import { spawnSync } from 'node:child_process';
import { root } from './paths.ts';

/** Runs a tool in the checkout with its output shown. A shell is needed on Windows, where npm's tools are scripts. */
export function run(command: string, args: string[]): boolean {
  return spawnSync(command, args, { cwd: root, stdio: 'inherit', shell: process.platform === 'win32' }).status === 0;
}
