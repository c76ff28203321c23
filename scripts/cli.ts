import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { buildStale } from './build/index.ts';
import { dist } from './paths.ts';

await buildStale(process.argv[2] === 'serve' ? undefined : ['cli']);
// npm runs scripts in the checkout, but the paths typed are relative to where the person stands.
process.chdir(process.env.INIT_CWD ?? '.');
await import(pathToFileURL(join(dist, 'cli', 'main.js')).href);
