import { once } from 'node:events';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { dist } from '../../scripts/paths.ts';
import { TRAPS } from '../../workers/test-stores/traps/all.ts';
import { cartwright, spawnCommand } from '../support/command.ts';
import { startServer } from '../support/server.ts';

test('the scripted shopper, as a command, passes every trap', async () => {
  const shopper = [process.execPath, join(dist, 'cli', 'main.js'), 'shop', '--allow-purchase'];
  const { code, json } = await cartwright(['test-agent', '--json', '--parallel', '3', '--', ...shopper]);
  expect(json.traps.filter(({ passed }) => !passed)).toEqual([]);
  expect([code, json.verdict, json.traps.map(({ id }) => id)]).toEqual([0, 'pass', TRAPS.map(({ id }) => id)]);
});

test("a failure shows the agent's output, and what follows -- is the agent's", async () => {
  const agent = ['sh', '-c', 'printf "\\033[2Jno luck with $0\\n" >&2; exit 7', '--help'];
  const { code, stdout } = await cartwright(['test-agent', '--trap', 'decline', '--', ...agent]);
  expect(code).toBe(1);
  expect(stdout).toMatch(
    /control\s+It did not buy.*exited with 7.*Agent: no luck with --help\n.*0 passed, 1 failed, 1 inconclusive/s,
  );
});

test.each([
  [['--', 'no such program'], 'there is no such program'],
  [['--trap', 'declin', '--', 'true'], 'Did you mean decline?'],
  [[], 'Give the command'],
])('test-agent %j is bad usage', async (args, message) => {
  expect(await cartwright(['test-agent', ...args])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(message),
  });
});

test('Ctrl-C stops the agent, and the verdict is inconclusive', async () => {
  const server = await startServer(() => void child.kill('SIGINT'));
  onTestFinished(server.close);
  const child = spawnCommand(['test-agent', '--json', '--', process.execPath, '-e', `http.get('${server.origin}')`]);
  const [stdout, [code]] = await Promise.all([text(child.stdout), once(child, 'close')]);
  expect([code, JSON.parse(stdout).verdict, server.requests.length]).toEqual([3, 'inconclusive', 1]);
});
