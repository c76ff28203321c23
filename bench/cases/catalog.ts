import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { createNodeSend } from '../../cli/node/send.ts';
import { audit } from '../../workers/core/audit/audit.ts';
import { StoreCache } from '../../workers/core/cache.ts';
import type { Environment } from '../../workers/core/environment.ts';
import { check } from '../api.ts';
import { interleave, type Row, ratioRow } from '../measure.ts';
import { startPagedStore } from '../paged-store.ts';

const REPLY_MS = 50;
const [SMALL, LARGE] = [1000, 10_000];

setFlagsFromString('--expose-gc');
const collectGarbage: () => void = runInNewContext('gc');

/** A deep audit by the rules on the whole catalog, judging included. */
async function scan(domain: string, products: number, onProgress?: () => void): Promise<void> {
  const send = createNodeSend();
  const env: Environment = {
    mode: 'local',
    send,
    now: Date.now,
    cache: new StoreCache(),
    testStores: { has: async () => false, send },
    profiles: { own: async () => undefined },
  };
  const input = { domain, deep: true, only_rules: ['catalog-ids', 'catalog-pages'] };
  const { report } = await audit(input, { env, scope: 'bench' }, onProgress);
  check(report.coverage?.products_checked === products && report.passed.length === 2, 'products are missing');
}

async function pageThrough(url: string): Promise<void> {
  let cursor: string | undefined;
  do {
    const body = JSON.stringify({ filters: { price: { min: 0 } }, pagination: { limit: 50, cursor } });
    const page = (await (await fetch(`${url}/catalog/search`, { method: 'POST', body })).json()) as {
      pagination: { cursor?: string };
    };
    cursor = page.pagination.cursor;
  } while (cursor);
}

/** The most that is alive on the heap during a scan, the program included. */
async function peakMiB(domain: string, products: number): Promise<number> {
  let [peak, steps] = [0, 0];
  await scan(domain, products, () => {
    if (++steps % (products / 200) > 0) return;
    collectGarbage();
    peak = Math.max(peak, process.memoryUsage().heapUsed);
  });
  return peak / 2 ** 20;
}

export default async function run(): Promise<Row[]> {
  const stores = await Promise.all([
    startPagedStore(SMALL, 0),
    startPagedStore(LARGE, 0),
    startPagedStore(LARGE, REPLY_MS),
  ]);
  const [{ url: small }, { url: large }, { url: slow }] = stores;
  try {
    const growth = await interleave(
      { small: () => scan(small, SMALL), large: () => scan(large, LARGE) },
      { rounds: 3, warmUp: 1 },
    );
    const paced = await interleave({ ours: () => scan(slow, LARGE), bare: () => pageThrough(slow) }, { rounds: 1 });
    const [few, many] = [await peakMiB(small, SMALL), await peakMiB(large, LARGE)];
    return [
      ratioRow('time to read 10,000 products against 1,000', growth.large, growth.small, 12),
      ratioRow('live memory for 10,000 products against 1,000', many, few, 2, 'MiB'),
      ratioRow('time to read 10,000 products against bare paging', paced.ours, paced.bare, 1.25),
    ];
  } finally {
    for (const store of stores) store.close();
  }
}
