import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { blocksOf, commandsIn, missingLines, readPage, runLine } from '../support/manual.ts';
import { startServer } from '../support/server.ts';

function patched(source: string, diff: string) {
  const marked = (mark: string) => diff.replace(new RegExp(`^[^${mark}].*\n`, 'gm'), '').replace(/^./gm, '');
  expect(source).toContain(marked('-'));
  return source.replace(marked('-'), () => marked('+'));
}

test('the tutorial, followed to the letter, prints what it shows', async () => {
  const free = await startServer(() => '');
  await free.close();
  const folder = mkdtempSync(join(tmpdir(), 'cartwright-tutorial-'));
  let shop: ChildProcess | undefined;
  const stop = () => shop?.kill() && once(shop, 'exit');
  onTestFinished(async () => {
    await stop();
    rmSync(folder, { recursive: true });
  });

  let [source, running, printed] = ['', '', ''];
  const blocks = blocksOf(readPage('docs/tutorial.md').replaceAll(/(?<=:|listen\()3000/g, String(free.port)));
  for (const { language, code } of blocks) {
    if (language === 'js') source += code;
    if (language === 'diff') source = patched(source, code);
    if (language === 'text') expect.soft(missingLines(code, printed), printed).toEqual([]);
    if (language !== 'sh') continue;
    if (running !== source) {
      await stop();
      running = source;
      writeFileSync(join(folder, 'shop.mjs'), source);
      shop = spawn(process.execPath, ['shop.mjs'], { cwd: folder, stdio: 'inherit' });
      await expect.poll(() => fetch(free.origin).then(({ ok }) => ok), { timeout: 30_000 }).toBe(true);
    }
    printed = '';
    for (const line of commandsIn(code)) {
      const { stdout, stderr, status, promisedStatus } = await runLine(line, folder);
      expect.soft(status, `${line}\n${stdout}${stderr}`).toBe(promisedStatus);
      printed += stdout;
    }
  }
  expect(blocks.filter(({ language }) => language === 'text')).toHaveLength(8);
});
