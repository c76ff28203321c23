import { existsSync } from 'node:fs';
import { buildStale } from '../../scripts/build/index.ts';

// Built before any test file starts, so that no two of them build at once.
export default () => buildStale(existsSync('cli/main.ts') ? undefined : ['worker', 'web']);
