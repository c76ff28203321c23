import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import type { Profiler } from 'node:inspector';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { root } from '../../scripts/paths.ts';
import { NPM_START, startApp } from '../../test/support/app.ts';
import { percentile, type Row, timed } from '../measure.ts';

const RUNS = 3;

/** The time that the Worker's top-level code is on the CPU, from the profile that wrangler takes of it. */
function workerStartupMs(): number {
  const folder = mkdtempSync(join(tmpdir(), 'cartwright-startup-'));
  const file = join(folder, 'startup.cpuprofile');
  const wrangler = join(root, 'node_modules', 'wrangler', 'bin', 'wrangler.js');
  execFileSync(process.execPath, [wrangler, 'check', 'startup', '--outfile', file], { cwd: root, stdio: 'pipe' });
  const { nodes, samples = [], timeDeltas = [] }: Profiler.Profile = JSON.parse(readFileSync(file, 'utf8'));
  rmSync(folder, { recursive: true });
  const idle = nodes.find(({ callFrame }) => callFrame.functionName === '(idle)')?.id;
  return samples.reduce((sum, node, index) => sum + (node === idle ? 0 : (timeDeltas[index] ?? 0) / 1000), 0);
}

export default async function run(): Promise<Row[]> {
  const cpuMs = percentile(Array.from({ length: RUNS }, workerStartupMs), 0.5);
  const app = await startApp({}, NPM_START);
  await app.kill();
  const restartMs = await timed(() => app.restart());
  await app.stop();
  return [
    { name: 'Worker start-up, in ms of CPU', value: cpuMs, atMost: 200, detail: `the median of ${RUNS} profiles` },
    { name: 'a second start, in seconds', value: restartMs / 1000, atMost: 5, detail: 'from launch to ready' },
  ];
}
