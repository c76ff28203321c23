import { copyFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import * as esbuild from 'esbuild';
import { root } from '../paths.ts';
import { plugins } from './plugins.ts';

/**
 * Importing one of Node's modules reads every export, and some of those load large parts of Node: `node:http` brings
 * in all of undici for its `WebSocket`. Requiring it reads only what is used.
 */
const requireBuiltins: esbuild.Plugin = {
  name: 'require-builtins',
  setup(build) {
    build.onResolve({ filter: /^node:/ }, ({ path, kind }) =>
      kind === 'import-statement' ? { path, namespace: 'builtin', sideEffects: false } : undefined,
    );
    build.onLoad({ filter: /^/, namespace: 'builtin' }, async ({ path }) => {
      const names = Object.keys(await import(path)).filter((name) => name !== 'default');
      const lines = [
        `const builtin = require('${path}'), readExport = (name) => builtin[name];`,
        'export default builtin;',
        ...names.map((name) => `export const ${name} = /* @__PURE__ */ readExport('${name}');`),
      ];
      return { contents: lines.join('\n') };
    });
  },
};

/** RE2 would add a tenth to each start, and few runs meet a pattern. So it is a file of its own, read at first use. */
const lazyRe2: esbuild.Plugin = {
  name: 'lazy-re2',
  setup(build) {
    const contents = "export const RE2JS = new Proxy({}, { get: (_, name) => require('./re2js.cjs').RE2JS[name] });";
    build.onResolve({ filter: /^re2js$/ }, ({ path }) => ({ path, namespace: 'lazy' }));
    build.onResolve({ filter: /^/, namespace: 'lazy' }, ({ path }) => ({ path, external: true }));
    build.onLoad({ filter: /^/, namespace: 'lazy' }, () => ({ contents }));
  },
};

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
    plugins: [...plugins, requireBuiltins, lazyRe2],
    // Bundled CommonJS packages still call `require` for Node's own modules.
    banner: {
      js: "import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);",
    },
    minifySyntax: true,
    minifyWhitespace: true,
    lineLimit: 400,
    logLevel: 'warning',
  });
  copyFileSync(createRequire(import.meta.url).resolve('re2js'), join(outDir, 're2js.cjs'));
}
