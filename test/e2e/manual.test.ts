import { execFile } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, expect, test } from 'vitest';
import { dist, root } from '../../scripts/paths.ts';
import { SETTING_NAMES } from '../../workers/runtime/settings.ts';
import { startApp } from '../support/app.ts';

const pages = [
  'README.md',
  ...readdirSync(join(root, 'docs'))
    .filter((file) => file.endsWith('.md'))
    .map((file) => `docs/${file}`),
];
const read = (page: string) => readFileSync(join(root, page), 'utf8');
const blocksOf = (page: string, language: string) =>
  [...read(page).matchAll(new RegExp(`\`\`\`${language}\n(.*?)\`\`\``, 'gs'))].map(([, code]) => code);

/** The manual's commands that need nothing but a test store. */
const commands = [
  ...new Set(
    pages.flatMap((page) => blocksOf(page, 'sh')).flatMap((block) => block.replaceAll('\\\n', ' ').split('\n')),
  ),
];

const app = await startApp();
const project = mkdtempSync(join(tmpdir(), 'cartwright-manual-'));
afterAll(async () => {
  await app.stop();
  rmSync(project, { recursive: true });
});

async function shell(command: string, cwd: string) {
  const env = { ...process.env, CARTWRIGHT_TOKEN: app.token, MAIN: join(dist, 'cli', 'main.js'), NO_COLOR: '1' };
  return (await promisify(execFile)('sh', ['-c', command], { cwd, env, maxBuffer: 2 ** 24 })).stdout;
}

test.each(commands.filter((command) => /^npm run -s cli /.test(command)))('%s', async (command) => {
  expect(await shell(command, root)).toMatch(/Grade A|rose|internal-error/i);
});

test.each(commands.filter((command) => /^cartwright \w+ [\w.-]*(flower-shop|hotel)\.local/.test(command)))(
  '%s',
  async (command) => {
    expect(await shell(command.replace(/^cartwright/, 'node "$MAIN"'), project)).not.toBe('');
  },
);

test.each(commands.filter((command) => /^curl .*localhost:8787/.test(command) && !/_ID|example\.com/.test(command)))(
  '%s',
  async (command) => {
    const reply = JSON.parse(await shell(command.replace(/(http:\/\/)?localhost:8787/, app.url), project));
    expect(reply.ok ?? typeof reply.id === 'string', JSON.stringify(reply)).toBe(true);
  },
);

test("the library's example runs, in a project that depends on the package", async () => {
  mkdirSync(join(project, 'node_modules'));
  symlinkSync(root, join(project, 'node_modules', 'cartwright'));
  writeFileSync(join(project, 'example.mjs'), `${blocksOf('docs/install.md', 'js')[0]}\nconsole.log('passed');`);
  expect(await shell('node example.mjs', project)).toBe('passed\n');
});

test('every link leads to a file and a heading, and the README leads to every page', () => {
  const anchorsOf = (page: string) =>
    [...read(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const broken = pages.flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].flatMap(([link, file, anchor]) => {
      const target = file ? join(dirname(page), file) : page;
      return existsSync(join(root, target)) && (!anchor || anchorsOf(target).includes(anchor)) ? [] : `${page} ${link}`;
    }),
  );
  expect(broken).toEqual([]);
  expect(pages.slice(1).filter((page) => !read('README.md').includes(`(${page}`))).toEqual([]);
});

test("every setting that is the operator's to set is on the settings page", () => {
  const setByLauncher = /LOCAL_PROFILE_URL|STARTED_AT|BROWSER_MISSING/;
  expect(
    SETTING_NAMES.filter((name) => !setByLauncher.test(name) && !read('docs/settings.md').includes(`\`${name}\``)),
  ).toEqual([]);
});
