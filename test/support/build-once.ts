import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { root } from '../../scripts/paths.ts';

/**
 * Builds before any test file starts, so that no two of them build at once. It takes a process of its own: under the
 * Workers pool Vitest rewrites Vite's source, part of which Vite copies into the UI, where lazy pages then fail to load.
 */
export default function buildOnce() {
  execFileSync(process.execPath, [join(root, 'scripts', 'build.ts')], { stdio: 'inherit' });
}
