import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { dist, root } from '../../scripts/paths.ts';

export const readPage = (page: string) => readFileSync(join(root, page), 'utf8');

/** A page's fenced blocks, in order. */
export function blocksOf(markdown: string) {
  return [...markdown.matchAll(/^```(\w*)\n(.*?)^```/gms)].map(([, language, code]) => ({ language, code }));
}

export function commandsIn(code: string) {
  return code.replaceAll('\\\n', ' ').split('\n').filter(Boolean);
}

/** Runs a line of the manual. It should exit with 0, unless its comment says "exits with N". */
export async function runLine(line: string, cwd: string, settings: Record<string, string> = {}) {
  const env = {
    ...process.env,
    NODE: process.execPath,
    MAIN: join(dist, 'cli', 'main.js'),
    NO_COLOR: '1',
    ...settings,
  };
  const child = spawn('sh', ['-c', line.replace(/^(npx )?cartwright/, '"$NODE" "$MAIN"')], { cwd, env });
  child.stdin.end();
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  return { stdout, stderr, status, promisedStatus: Number(/# .*exits with (\d+)/.exec(line)?.[1] ?? 0) };
}

/** The lines that a page shows and that the command did not print. `…` stands for any text. */
export function missingLines(shown: string, printed: string) {
  return shown.split('\n').filter((line) => {
    const parts = line.split('…').map((part) => part.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
    return line !== '' && !new RegExp(`^${parts.join('.*')}$`, 'm').test(printed);
  });
}
