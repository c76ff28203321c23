import { join } from 'node:path';
import { serve } from '../cli/serve/serve.ts';
import { buildStale } from './build/index.ts';
import { dist, root } from './paths.ts';

await buildStale(['worker', 'web']);
await serve({ dist, defaultDataDir: join(root, '.cartwright') });
