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
    plugins: [...plugins, requireBuiltins],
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
