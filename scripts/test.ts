import { existsSync, mkdtempSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { findChrome } from '../cli/serve/chrome.ts';
import { run } from './run.ts';

function ensureBrowser(): void {
  if (findChrome()) return;
  if (!process.env.CHROME_PATH && process.getuid?.() === 0 && existsSync('/etc/debian_version')) {
    console.log("The tests need a browser and none was found, so Debian's chromium is being installed with apt.");
    process.env.DEBIAN_FRONTEND = 'noninteractive';
    const install = (name: string): boolean =>
      run('apt-get', ['install', '-y', '-qq', '--no-install-recommends', name]);
    // The second only makes the tests quicker.
    if (run('apt-get', ['update', '-qq']) && install('chromium')) install('chromium-headless-shell');
    if (findChrome()) return;
  }
  console.error('The tests need Chrome or Chromium. Install one, or set CHROME_PATH to it.');
  process.exit(1);
}

ensureBrowser();
const args = process.argv.slice(2);
// The "shared" project reads the official schemas and the corpus from ../shared, which a clone does not have.
const projects = args.some((arg) => arg.startsWith('--project'))
  ? []
  : ['unit', 'worker', 'e2e'].map((name) => `--project=${name}`);
// Shared servers, and those that a test kills, leave their files behind.
const scratch = mkdtempSync(join(tmpdir(), 'cartwright-'));
process.env.NODE_COMPILE_CACHE ??= join(tmpdir(), 'node-compile-cache');
process.env.TMPDIR = scratch;
const passed = run('vitest', ['run', ...projects, ...args]);
await rm(scratch, { recursive: true, force: true, maxRetries: 5 });
process.exit(passed ? 0 : 1);
