import { copyFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import * as vite from 'vite';
import { root } from '../paths.ts';

const REQUIRE = "import { createRequire } from 'node:module'; const load = createRequire(import.meta.url);";

/**
 * Importing one of Node's modules reads every export, and some of those load large parts of Node: `node:http` brings
 * in all of undici for its `WebSocket`. Requiring it reads only what is used.
 */
const requireBuiltins: vite.Plugin = {
  name: 'require-builtins',
  enforce: 'pre',
  resolveId: {
    filter: { id: /^node:(?!module$)/ },
    handler: (id, _, { kind }) =>
      kind === 'import-statement' ? { id: `\0builtin:${id}`, moduleSideEffects: false } : null,
  },
  load: {
    filter: { id: /^\0builtin:/ },
    async handler(id) {
      const path = id.slice('\0builtin:'.length);
      const names = Object.keys(await import(path)).filter((name) => name !== 'default');
      return [
        `${REQUIRE} const builtin = load('${path}'), readExport = (name) => builtin[name];`,
        'export default builtin;',
        ...names.map((name) => `export const ${name} = /* @__PURE__ */ readExport('${name}');`),
      ].join('\n');
    },
  },
};

/** RE2 would add a tenth to each start, and few runs meet a pattern. So it is a file of its own, read at first use. */
const lazyRe2: vite.Plugin = {
  name: 'lazy-re2',
  enforce: 'pre',
  resolveId: { filter: { id: /^re2js$/ }, handler: () => '\0re2js' },
  load: {
    filter: { id: /^\0re2js$/ },
    handler: () =>
      `${REQUIRE} export const RE2JS = new Proxy({}, { get: (_, name) => load('./re2js.cjs').RE2JS[name] });`,
  },
};

/** The quickest commands, with all that they import, are one file: each further file costs Node a third of a millisecond. */
const START = /cli[\\/](run|commands[\\/](tools|call))\.ts$/;

export async function build(outDir: string): Promise<void> {
  await vite.build({
    root,
    configFile: false,
    logLevel: 'warn',
    plugins: [requireBuiltins, lazyRe2],
    ssr: { noExternal: true, external: ['miniflare'], resolve: { mainFields: ['module', 'main'] } },
    build: {
      ssr: true,
      outDir,
      target: 'node20',
      rolldownOptions: {
        input: { main: 'cli/main.ts', library: 'cli/library.ts' },
        output: {
          entryFileNames: '[name].js',
          chunkFileNames: '[name].js',
          minify: { compress: true, mangle: false },
          codeSplitting: { groups: [{ name: 'start', test: START }] },
        },
      },
    },
  });
  copyFileSync(createRequire(import.meta.url).resolve('re2js'), join(outDir, 're2js.cjs'));
}
