import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { toCurl } from '../../../workers/core/http/curl.ts';

test.skipIf(process.platform === 'win32')('a shell hands curl every piece unchanged', async () => {
  const awkward = `it's "$(echo no)" \`echo no\` \\ !\n@file`;
  const url = "http://localhost/?a[]=1&b='";
  const command = toCurl({ request: { method: 'POST', url, headers: { 'x-note': "a'b" }, body: awkward } });
  const { stdout } = await promisify(execFile)('sh', ['-c', `curl() { printf '%s\\0' "$@"; }; ${command}`]);
  expect(stdout.split('\0').slice(2, -1)).toEqual([
    '--request',
    'POST',
    '--url',
    url,
    '--header',
    "x-note: a'b",
    '--data-raw',
    awkward,
  ]);
});

test('control characters cannot reach a terminal', () => {
  const command = toCurl({ request: { method: 'PUT', url: 'http://localhost/', headers: {}, body: '"\u001b[2J"' } });
  expect(command).toContain(String.raw`'"\u001b[2J"'`);
});
