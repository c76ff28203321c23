import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { run } from '../run.ts';

/** The library's declarations. Its signatures name only the contract, so nothing else is kept. */
export async function build(outDir: string): Promise<void> {
  const all = join(outDir, 'all');
  if (!run('tsc', ['-p', 'tsconfig.library.json', '--outDir', all]))
    throw new Error('The declarations could not be built.');
  for (const path of ['cli/library.d.ts', 'workers/contract'])
    cpSync(join(all, path), join(outDir, path), { recursive: true });
  rmSync(all, { recursive: true });
}
