import { setTimeout as pause } from 'node:timers/promises';
import { type App, startApp } from '../../test/support/app.ts';
import { type ChangeableStore, startChangeableStore } from '../../test/support/changeable-store.ts';
import type { Monitor } from '../../workers/contract/monitors.ts';
import { percentile, type Row, ratioRow, timed } from '../measure.ts';

const ROUNDS = 3;
const GIVE_UP_MS = 60_000;
/** Past the monitors' interval of a day, so that each tick finds them all due and the launcher's own find none. */
const TICK_STEP_MS = 25 * 3_600_000;

/** An instance of its own, so that the smaller fleet also has the smaller tables. */
interface Fleet {
  app: App;
  size: number;
  ticks: number;
  costs: number[];
}

async function checkCounts({ app }: Fleet): Promise<number[]> {
  const all: Monitor[] = [];
  for (let cursor: string | null = ''; cursor !== null; ) {
    const { body } = await app.api('GET', `/monitors?limit=200&cursor=${cursor}`);
    all.push(...body.monitors);
    cursor = body.next;
  }
  return all.map(({ recent }) => recent.length);
}

async function tick(fleet: Fleet): Promise<void> {
  const time = Date.now() + fleet.ticks++ * TICK_STEP_MS;
  await (await fetch(`${fleet.app.url}/cdn-cgi/local/scheduled?time=${time}`)).text();
}

function checksBegun({ requests }: ChangeableStore): number {
  return requests.filter(({ path }) => path === '/.well-known/ucp').length;
}

/** Milliseconds for each monitor, from the tick until every one has its result. */
async function drain(fleet: Fleet, store: ChangeableStore): Promise<number> {
  const giveUpAt = Date.now() + GIVE_UP_MS;
  const elapsed = await timed(async () => {
    await tick(fleet);
    // Asking the store is free, so the list is only read once the end is near.
    while (checksBegun(store) < fleet.size && Date.now() < giveUpAt) await pause(5);
    while (Math.min(...(await checkCounts(fleet))) < fleet.ticks && Date.now() < giveUpAt) await pause(20);
  });
  store.requests.length = 0;
  return elapsed / fleet.size;
}

async function fill(fleet: Fleet, store: ChangeableStore): Promise<void> {
  const create = (): unknown => fleet.app.api('POST', '/monitors', { domain: store.host, interval_minutes: 1440 });
  for (let made = 0; made < fleet.size; made += 20) await Promise.all(Array.from({ length: 20 }, create));
  await drain(fleet, store);
}

export default async function run(): Promise<Row[]> {
  const fleetOf = async (size: number): Promise<Fleet> => ({ app: await startApp(), size, ticks: 0, costs: [] });
  const [store, few, many] = await Promise.all([startChangeableStore(), fleetOf(100), fleetOf(1000)]);
  try {
    for (const fleet of [few, many]) await fill(fleet, store);
    // The smaller fleet would otherwise be measured on colder code.
    for (let round = 0; round < 9; round++) await drain(few, store);
    for (let round = 0; round < ROUNDS; round++) {
      for (const fleet of [few, many]) fleet.costs.push(await drain(fleet, store));
    }
    let wrong = 0;
    for (const fleet of [few, many])
      wrong += (await checkCounts(fleet)).filter((count) => count !== fleet.ticks).length;
    const [ours, baseline] = [percentile(many.costs, 0.5), percentile(few.costs, 0.5)];
    return [
      ratioRow('cost of a due monitor among 1,000, against one among 100', ours, baseline, 1.5),
      { name: 'monitors with a result missing or doubled', value: wrong, atMost: 0, detail: 'of 1,100' },
    ];
  } finally {
    await Promise.all([few.app.stop(), many.app.stop(), store.close()]);
  }
}
