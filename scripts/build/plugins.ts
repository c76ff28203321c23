import { readFileSync } from 'node:fs';
import type { Plugin } from 'esbuild';

/** Gives esbuild Vite's `file?raw` imports, so that the same source builds and runs under the tests. */
const textImports: Plugin = {
  name: 'text-imports',
  setup(build): void {
    build.onResolve({ filter: /\?raw$/ }, async ({ path, resolveDir, kind }) => {
      const found = await build.resolve(path.slice(0, -'?raw'.length), { resolveDir, kind });
      return { path: found.path, errors: found.errors, namespace: 'text' };
    });
    build.onLoad({ filter: /./, namespace: 'text' }, ({ path }) => ({ contents: readFileSync(path), loader: 'text' }));
  },
};

/** `z.locales` keeps every translation of zod's messages in a bundle: 290 KB to parse at each start. */
const englishOnlyZod: Plugin = {
  name: 'english-only-zod',
  setup(build): void {
    build.onLoad({ filter: /zod[\\/]v4[\\/]locales[\\/]index\.js$/ }, () => ({
      contents: "export { default as en } from './en.js';",
    }));
  },
};

export const plugins = [textImports, englishOnlyZod];
