import { run } from './run.ts';

const CHECKS: [title: string, command: string, ...args: string[]][] = [
  ['Lint and format', 'biome', 'ci', '--error-on-warnings', '.'],
  ['Types of the Worker', 'tsc', '-p', 'tsconfig.json'],
  ['Types of the command and scripts', 'tsc', '-p', 'tsconfig.node.json'],
  ['Types of the UI', 'tsc', '-p', 'web'],
  ['Import rules', 'depcruise', 'workers', 'durable-objects', 'cli', 'web'],
  ['Unused code', 'knip'],
  ['Generated docs', 'node', 'scripts/docs.ts', '--check'],
];

const failed = CHECKS.filter(([title, command, ...args]) => {
  console.log(`\n${title}`);
  return !run(command, args);
});
if (failed.length > 0) {
  console.error(`\nFailed: ${failed.map(([title]) => title).join(', ')}`);
  process.exit(1);
}
