import * as esbuild from 'esbuild';
import { root } from '../paths.ts';
import { textImports } from './text-imports.ts';

export async function build(outDir: string): Promise<void> {
  await esbuild.build({
    absWorkingDir: root,
    entryPoints: ['cli/main.ts', 'cli/library.ts'],
    outdir: outDir,
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20',
    mainFields: ['module', 'main'],
    external: ['miniflare'],
    plugins: [textImports],
    // Bundled CommonJS packages still call `require` for Node's own modules.
    banner: {
      js: "import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);",
    },
    minifySyntax: true,
    minifyWhitespace: true,
    lineLimit: 400,
    logLevel: 'warning',
  });
}
