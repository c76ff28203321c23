import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { dist } from '../../scripts/paths.ts';

export function spawnCommand(args: string[], settings: Record<string, string> = {}, cwd?: string) {
  const inherited = Object.entries(process.env).filter(([name]) => !/^CARTWRIGHT_|_COLOR$/.test(name));
  return spawn(process.execPath, [join(dist, 'cli', 'main.js'), ...args], {
    env: { ...Object.fromEntries(inherited), ...settings },
    cwd,
  });
}

/** Runs the built command to its end. `json` is its output parsed, when `--json` was given. */
export async function cartwright(
  args: string[],
  { input = '', env = {}, cwd }: { input?: string; env?: Record<string, string>; cwd?: string } = {},
) {
  const child = spawnCommand(args, env, cwd);
  child.stdin.end(input);
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  return { code, stdout, stderr, json: args.includes('--json') && stdout ? JSON.parse(stdout) : undefined };
}
