import { accessSync, constants, mkdirSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import path from 'node:path';
import { toJson } from '../../workers/core/json-text.ts';

type Variables = Readonly<Record<string, string | undefined>>;

const COMMANDS = ['google-chrome', 'google-chrome-stable', 'chromium', 'chromium-browser', 'chrome', 'microsoft-edge'];
const LINUX_PLACES = ['/opt/google/chrome/chrome', '/usr/bin/chromium', '/snap/bin/chromium'];
const MAC_APPS = ['Google Chrome', 'Chromium', 'Microsoft Edge'];
const WINDOWS_PLACES = [
  'Google\\Chrome\\Application\\chrome.exe',
  'Chromium\\Application\\chrome.exe',
  'Microsoft\\Edge\\Application\\msedge.exe',
];
const FLAGS = [
  '--disable-gpu --disable-quic --disable-component-update --enable-features=WebMCP',
  // WebRTC's UDP is the one thing that would not go through a guarded page's proxy.
  '--webrtc-ip-handling-policy=disable_non_proxied_udp',
].join(' ');
/** Each new window would load the address bar's pop-ups, which cost more than most pages. */
export const UNSEEN_FEATURES = 'WebUIOmniboxPopup,WebUIOmniboxAimPopup,SpareRendererForSitePerProcess';
/** Chrome reads only the last `--disable-features`, so ours are added to Miniflare's. */
const ADD_FEATURES = `for arg; do
  shift
  case $arg in --disable-features=*) arg="$arg,${UNSEEN_FEATURES}";; esac
  set -- "$@" "$arg"
done`;
/** Chrome runs in a process group of its own, and would otherwise outlive a launcher that is stopped or killed. */
const WATCHDOG = `(
  while kill -0 $$; do kill -0 $PPID || kill -s KILL -- -$$; sleep 1; done
) </dev/null >/dev/null 2>&1 &`;

/** Where a Chromium-based browser may be, best first. A `CHROME_PATH` is never passed over for another browser. */
export function chromeCandidates(variables: Variables, platform: NodeJS.Platform): string[] {
  const { join, delimiter } = platform === 'win32' ? path.win32 : path.posix;
  if (variables.CHROME_PATH) return [variables.CHROME_PATH];
  const folders = (variables.PATH ?? '').split(delimiter).filter(Boolean);
  const suffix = platform === 'win32' ? '.exe' : '';
  const onPath = COMMANDS.flatMap((command) => folders.map((folder) => join(folder, command + suffix)));
  if (platform === 'win32') {
    const roots = [variables.LOCALAPPDATA, variables.PROGRAMFILES, variables['PROGRAMFILES(X86)']];
    return [...onPath, ...WINDOWS_PLACES.flatMap((place) => roots.flatMap((root) => (root ? join(root, place) : [])))];
  }
  if (platform === 'darwin') {
    const roots = ['/Applications', join(variables.HOME ?? homedir(), 'Applications')];
    return [...onPath, ...MAC_APPS.flatMap((app) => roots.map((root) => `${root}/${app}.app/Contents/MacOS/${app}`))];
  }
  return [...onPath, ...LINUX_PLACES];
}

export function findChrome(variables: Variables = process.env): string | undefined {
  const found = chromeCandidates(variables, process.platform).find(isExecutable);
  return found && path.resolve(found);
}

function isExecutable(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

/**
 * Miniflare has no setting for the browser to run, and downloads one unless its cache holds a finished install. This
 * makes the cache look finished and point at `chromePath`, or at a program that fails when there is no browser.
 * Returns the variables to set in the process that runs Miniflare. `extraFlags` is shell text, and wins over ours.
 */
export function prepareBrowserBinding(
  cacheDir: string,
  chromePath: string | undefined,
  extraFlags: string = process.env.CARTWRIGHT_CHROME_FLAGS ?? '',
): Record<string, string> {
  const root = path.resolve(cacheDir, '.wrangler', 'chrome');
  const install = `${platformName()}-${expectedVersion()}`;
  const folder = path.join(root, install);
  mkdirSync(folder, { recursive: true });
  const executable =
    process.platform === 'win32' && chromePath
      ? linkBrowser(folder, chromePath)
      : writeWrapper(folder, chromePath, extraFlags);
  writeFileSync(path.join(root, '.metadata'), toJson({ aliases: {}, executablePaths: { [install]: executable } }));
  writeFileSync(path.join(folder, '.miniflare-install-complete'), '');
  return { XDG_CACHE_HOME: path.resolve(cacheDir) };
}

function platformName(): string {
  const arm = process.arch === 'arm64';
  if (process.platform === 'win32') return process.arch === 'ia32' ? 'win32' : 'win64';
  if (process.platform === 'darwin') return arm ? 'mac_arm' : 'mac';
  return arm ? 'linux_arm' : 'linux';
}

/** Miniflare does not export the version that names its cache folder. */
function expectedVersion(): string {
  const source = readFileSync(createRequire(import.meta.url).resolve('miniflare'), 'latin1');
  const version = /var BROWSER_VERSION = "([\d.]+)"/.exec(source)?.[1];
  if (!version) throw new Error('This version of Miniflare does not say which browser it expects.');
  return version;
}

function writeWrapper(folder: string, chromePath: string | undefined, extraFlags: string): string {
  // Chrome refuses to start as root with its sandbox on.
  const sandbox = process.getuid?.() === 0 ? ' --no-sandbox' : '';
  const command = chromePath
    ? `${WATCHDOG}\n${ADD_FEATURES}\nexec '${chromePath.replaceAll("'", "'\\''")}' "$@" ${FLAGS}${sandbox} ${extraFlags}`
    : 'echo "No browser is installed." >&2; exit 1';
  writeFileSync(path.join(folder, 'chrome'), `#!/bin/sh\n${command}\n`, { mode: 0o755 });
  return 'chrome';
}

/** Windows cannot start a script in the browser's place, so no flags are added there and the polyfill is used. */
function linkBrowser(folder: string, chromePath: string): string {
  const link = path.join(folder, 'browser');
  rmSync(link, { force: true });
  symlinkSync(path.dirname(chromePath), link, 'junction');
  return path.join('browser', path.basename(chromePath));
}
