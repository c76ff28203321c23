import { readdirSync } from 'node:fs';
import { cpus } from 'node:os';
import { join } from 'node:path';
import { buildStale } from '../scripts/build/index.ts';
import type { Row } from './measure.ts';
import './raw-imports.ts';

// `npm run bench` runs every file in cases/; `npm run bench -- call audit` runs those named.
const available = readdirSync(join(import.meta.dirname, 'cases')).map((file) => file.replace(/\.ts$/, ''));
const chosen = process.argv.length > 2 ? process.argv.slice(2) : available;
const unknown = chosen.find((name) => !available.includes(name));
if (unknown) {
  console.error(`There is no case "${unknown}". The cases are: ${available.join(', ')}.`);
  process.exit(2);
}

await buildStale();
console.log(`${cpus().length} × ${cpus()[0]?.model}, Node ${process.versions.node}`);
for (const name of chosen) {
  console.log(`\n${name}`);
  const { default: run }: { default: () => Promise<Row[]> } = await import(`./cases/${name}.ts`);
  for (const row of await run()) {
    const met = row.value <= row.atMost;
    if (!met) process.exitCode = 1;
    console.log(
      `  ${met ? 'met   ' : 'MISSED'} ${row.name}: ${row.value.toFixed(2)} (at most ${row.atMost}); ${row.detail}`,
    );
  }
}
