import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { chromeCandidates, findChrome, prepareBrowserBinding } from '../../../cli/serve/chrome.ts';

const scratch = mkdtempSync(path.join(tmpdir(), 'chrome-'));
afterAll(() => rmSync(scratch, { recursive: true }));

function fakeBrowser(folder: string) {
  const file = path.join(scratch, folder, 'google-chrome');
  mkdirSync(path.dirname(file));
  writeFileSync(file, '#!/bin/sh\nprintf "%s\\n" "$@"\n', { mode: 0o755 });
  return file;
}

function executableIn(cache: string) {
  const root = path.join(cache, '.wrangler', 'chrome');
  const { executablePaths } = JSON.parse(readFileSync(path.join(root, '.metadata'), 'utf8'));
  return path.join(root, ...(Object.entries(executablePaths)[0] as string[]));
}

test('looks where macOS and Windows keep Chrome', () => {
  expect(chromeCandidates({ HOME: '/Users/a' }, 'darwin')).toContain(
    '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  );
  expect(chromeCandidates({ PROGRAMFILES: 'C:\\Program Files' }, 'win32')).toContain(
    'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe',
  );
});

test('finds a browser on PATH, and does not replace a wrong CHROME_PATH with it', () => {
  const browser = fakeBrowser('bin');
  const PATH = path.dirname(browser);
  expect(findChrome({ PATH })).toBe(browser);
  expect(findChrome({ PATH, CHROME_PATH: path.join(scratch, 'absent') })).toBeUndefined();
});

test('starts the chosen browser with WebMCP on, whatever its path holds', () => {
  const cache = path.join(scratch, 'cache');
  expect(prepareBrowserBinding(cache, fakeBrowser("it's $here"), "'--a=b c'")).toEqual({ XDG_CACHE_HOME: cache });
  const flags = execFileSync(executableIn(cache), ['--first'], { encoding: 'utf8' }).trim().split('\n');
  expect(flags).toContain('--enable-features=WebMCP');
  expect([flags.at(0), flags.at(-1)]).toEqual(['--first', '--a=b c']);
});

test('leaves a failing program when there is no browser, so that none is downloaded', () => {
  const cache = path.join(scratch, 'empty');
  prepareBrowserBinding(cache, undefined);
  expect(() => execFileSync(executableIn(cache), { stdio: 'pipe' })).toThrow('No browser is installed.');
});
