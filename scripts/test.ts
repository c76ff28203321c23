import { existsSync } from 'node:fs';
import { findChrome } from '../cli/serve/chrome.ts';
import { run } from './run.ts';

function ensureBrowser(): void {
  if (findChrome()) return;
  if (!process.env.CHROME_PATH && process.getuid?.() === 0 && existsSync('/etc/debian_version')) {
    console.log("The tests need a browser and none was found, so Debian's chromium is being installed with apt.");
    process.env.DEBIAN_FRONTEND = 'noninteractive';
    if (run('apt-get', ['update', '-qq']))
      run('apt-get', ['install', '-y', '-qq', '--no-install-recommends', 'chromium']);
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
process.exit(run('vitest', ['run', ...projects, ...args]) ? 0 : 1);
