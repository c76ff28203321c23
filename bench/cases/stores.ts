import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { dist } from '../../scripts/paths.ts';
import { interleave, type Row, ratioRow } from '../measure.ts';

const STORES = 50;

const SERVE = `
  import ${JSON.stringify(new URL('../raw-imports.ts', import.meta.url))};
  import { listenAsTestStore } from ${JSON.stringify(new URL('../../cli/node/store-server.ts', import.meta.url))};
  const stores = await Promise.all(Array.from({ length: ${STORES} }, () => listenAsTestStore({ name: 'flower-shop', delayMs: 50 })));
  console.log(stores.map(({ url }) => url).join(' '));`;

/** The command's audit of fifty flower shops, which another process serves, against its audit of one. */
export default async function storesBench(): Promise<Row[]> {
  const server = spawn(process.execPath, ['--input-type=module', '--eval', SERVE], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  try {
    const urls = `${await once(server.stdout, 'data')}`.trim().split(' ');
    // It exits with 0 only if every store passed.
    const audit = (stores: string[]): Promise<unknown> =>
      promisify(execFile)(process.execPath, [join(dist, 'cli', 'main.js'), 'audit', ...stores]);
    const { one, fifty } = await interleave(
      { one: () => audit(urls.slice(0, 1)), fifty: () => audit(urls) },
      { rounds: 1 },
    );
    return [ratioRow('Fifty stores, against one', fifty, one, 10)];
  } finally {
    server.kill();
  }
}
