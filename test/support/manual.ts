import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { dist, root } from '../../scripts/paths.ts';
import { wildcard } from './wildcard.ts';

export const readPage = (page: string) => readFileSync(join(root, page), 'utf8');

/** A page's fenced blocks, in order, each with the prose that leads up to it. */
export function blocksOf(markdown: string) {
  const blocks = [...markdown.matchAll(/(.*?)^```(\w*)\n(.*?)^```/gmsy)];
  return blocks.map(([, lead, language, code]) => ({ lead, language, code }));
}

export function commandsIn(code: string) {
  return code.replaceAll('\\\n', ' ').split('\n').filter(Boolean);
}

/** The exit status that the manual promises: 0, unless the text says "exits with N". */
export const statusIn = (prose: string) => Number(/exits with (\d+)/.exec(prose)?.[1] ?? 0);

/** Runs a line of the manual. One that starts a server is sent Ctrl-C's signal when it first prints. */
export async function runLine(line: string, cwd: string, { settings = {}, isServer = false } = {}) {
  const env = {
    ...process.env,
    NODE: process.execPath,
    MAIN: join(dist, 'cli', 'main.js'),
    NO_COLOR: '1',
    ...settings,
  };
  const script = line.replace(/(?<=^|-- )(npx )?cartwright/gm, '"$NODE" "$MAIN"');
  const child = spawn('sh', ['-c', isServer ? `exec ${script}` : script], { cwd, env });
  child.stdin.end();
  if (isServer) child.stdout.once('readable', () => child.kill('SIGINT'));
  const [stdout, stderr, [code, signal]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'close'),
  ]);
  return { stdout, stderr, status: code ?? signal, promisedStatus: statusIn(line) };
}

/** The lines that a page shows and that the command did not print. `…` stands for any text. */
export function missingLines(shown: string, printed: string) {
  return shown.split('\n').filter((line) => line !== '' && !wildcard(line, 'm').test(printed));
}
