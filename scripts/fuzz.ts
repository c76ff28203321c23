import { run } from './run.ts';

process.env.FUZZ_SECONDS ??= '120';
process.exit(run('vitest', ['run', '--project=!shared', 'fuzz', ...process.argv.slice(2)]) ? 0 : 1);
