import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { builtinModules } from 'node:module';
import { join } from 'node:path';
import * as esbuild from 'esbuild';
import { parse } from 'smol-toml';
import { root } from '../paths.ts';
import { plugins } from './plugins.ts';

/** Splits at each `import()`, so that the inspect path never evaluates model, account or browser code. */
export async function build(outDir: string): Promise<void> {
  const { metafile } = await esbuild.build({
    absWorkingDir: root,
    entryPoints: ['workers/index.ts'],
    outdir: outDir,
    bundle: true,
    splitting: true,
    format: 'esm',
    target: 'es2023',
    conditions: ['workerd', 'worker', 'browser'],
    external: ['cloudflare:*', 'node:*', ...builtinModules],
    define: { 'process.env.NODE_ENV': '"production"' },
    loader: { '.sql': 'text' },
    plugins,
    minifySyntax: true,
    minifyWhitespace: true,
    lineLimit: 400,
    metafile: true,
    logLevel: 'warning',
  });
  writeFileSync(join(outDir, '..', 'worker-meta.json'), JSON.stringify(metafile));
  // The launcher reads these two, so that an installed package needs neither wrangler nor the checkout.
  const config = parse(readFileSync(join(root, 'wrangler.toml'), 'utf8'));
  writeFileSync(join(outDir, '..', 'worker-config.json'), JSON.stringify(config));
  const migrations = join(outDir, '..', 'migrations');
  rmSync(migrations, { recursive: true, force: true });
  cpSync(join(root, 'migrations'), migrations, { recursive: true });
}
