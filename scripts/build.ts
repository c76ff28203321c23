import { buildStale } from './build/index.ts';

await buildStale(['worker', 'cli', 'web', 'types']);
