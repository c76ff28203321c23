// Installs what is missing, then runs the TypeScript script named after it. Plain JavaScript with no dependencies,
// because it starts on the system's Node 20, before anything is installed.
import { spawn, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import module from 'node:module';
import { delimiter, dirname, join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));
const modules = join(root, 'node_modules');
const projectNode = join(modules, 'node', 'bin', process.platform === 'win32' ? 'node.exe' : 'node');

const QUIET_TOOLS = {
  WRANGLER_SEND_METRICS: 'false',
  WRANGLER_SEND_ERROR_REPORTS: 'false',
  WRANGLER_HIDE_BANNER: 'true',
  CLOUDFLARE_CF_FETCH_ENABLED: 'false',
  DO_NOT_TRACK: '1',
};

/** @returns {void} */
function installIfStale() {
  const stampFile = join(modules, '.installed-lock');
  const wanted = createHash('sha256')
    .update(readFileSync(join(root, 'package-lock.json')))
    .digest('hex');
  if (existsSync(stampFile) && readFileSync(stampFile, 'utf8') === wanted) return;
  // npm runs `prepare` right after an install of its own.
  const justInstalled = process.env.npm_lifecycle_event === 'prepare' && existsSync(join(modules, 'vite'));
  if (!justInstalled) install();
  writeFileSync(stampFile, wanted);
}

/** @returns {void} */
function install() {
  console.error('Installing dependencies (npm ci)…');
  // The flags undo what an outer `npm install --global` or `--dry-run` hands down through the environment.
  const command = 'npm ci --include=dev --global=false --prefix . --dry-run=false --loglevel=error';
  const env = { ...process.env, CARTWRIGHT_INSTALLING: '1' };
  // Standard output stays clean for `npm run -s cli -- … --json`.
  if (spawnSync(command, { cwd: root, env, shell: true, stdio: ['ignore', 2, 2] }).status === 0) return;
  console.error('npm ci failed; its reason is above.');
  process.exit(1);
}

/**
 * npm hands a signal to its shell, which dies without handing it on.
 * @returns {void}
 */
function stopWithParent() {
  const parent = process.ppid;
  const watch = setInterval(() => {
    if (process.ppid === parent) return;
    clearInterval(watch);
    process.kill(process.pid, 'SIGTERM');
  }, 250).unref();
}

/**
 * For a global install from git, npm links its temporary clone into place and then deletes it, leaving a dead command.
 * @returns {void}
 */
function refuseDeadLink() {
  const { npm_config_global, npm_config_install_links, _PACOTE_NO_PREPARE_ } = process.env;
  if (!_PACOTE_NO_PREPARE_ || npm_config_global !== 'true' || npm_config_install_links === 'true') return;
  console.error('npm cannot install this globally from git without --install-links. Add that flag, and try again.');
  process.exit(1);
}

// Our own `npm ci` runs `prepare`, and so this file, again.
if (process.env.CARTWRIGHT_INSTALLING) process.exit(0);
refuseDeadLink();
installIfStale();
stopWithParent();
Object.assign(process.env, QUIET_TOOLS, {
  PATH: [dirname(projectNode), join(modules, '.bin'), process.env.PATH].join(delimiter),
});

// workerd's tools need Node 22, which npm has installed beside them.
const { dependencies } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
if (process.versions.node === dependencies.node) {
  module.enableCompileCache();
  process.argv.splice(1, 2, join(root, process.argv[2] ?? ''));
  await import(pathToFileURL(process.argv[1] ?? '').href);
} else {
  const child = spawn(projectNode, process.argv.slice(1), { stdio: 'inherit' });
  child.on('exit', (code) => process.exit(code ?? 1));
  // The child may need a moment to stop in good order.
  process.on('SIGINT', () => child.kill('SIGINT')).on('SIGTERM', () => child.kill('SIGTERM'));
}
