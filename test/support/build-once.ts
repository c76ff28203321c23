import { buildStale } from '../../scripts/build/index.ts';

// Built before any test file starts, so that no two of them build at once.
export default () => buildStale();
