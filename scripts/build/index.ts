import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { dist, root } from '../paths.ts';

interface Target {
  /** Files and folders whose change calls for a new build. */
  sources: string[];
  load(): Promise<{ build(outDir: string): Promise<void> }>;
}

const TARGETS = {
  worker: { sources: ['workers', 'durable-objects', 'migrations', 'wrangler.toml'], load: () => import('./worker.ts') },
  cli: { sources: ['cli', 'workers'], load: () => import('./cli.ts') },
  web: { sources: ['web', 'workers/core', 'workers/contract'], load: () => import('./web.ts') },
  types: { sources: ['cli/library.ts', 'workers/contract'], load: () => import('./types.ts') },
} satisfies Record<string, Target>;

type TargetName = keyof typeof TARGETS;

function filesUnder(path: string): string[] {
  if (!existsSync(path)) return [];
  if (!statSync(path).isDirectory()) return [path];
  return readdirSync(path).flatMap((name) => filesUnder(join(path, name)));
}

function fingerprint(sources: string[]): string {
  const hash = createHash('sha256');
  for (const source of [...sources, 'scripts/build', 'package.json', 'package-lock.json']) {
    for (const file of filesUnder(join(root, source))) hash.update(file).update(readFileSync(file));
  }
  return hash.digest('hex');
}

/** Builds into `dist/` whatever has changed since the last build. */
export async function buildStale(names: TargetName[] = ['worker', 'cli', 'web']): Promise<void> {
  await Promise.all(
    names.map(async (name) => {
      const stampFile = join(dist, `.${name}-sources`);
      const outDir = join(dist, name);
      const stamp = fingerprint(TARGETS[name].sources);
      if (existsSync(outDir) && existsSync(stampFile) && readFileSync(stampFile, 'utf8') === stamp) return;
      rmSync(stampFile, { force: true });
      rmSync(outDir, { recursive: true, force: true });
      mkdirSync(outDir, { recursive: true });
      await (await TARGETS[name].load()).build(outDir);
      writeFileSync(stampFile, stamp);
    }),
  );
}
