import { setTimeout as pause } from 'node:timers/promises';
import { type App, startApp } from '../../test/support/app.ts';
import { percentile, type Row, ratioRow, timed } from '../measure.ts';

const ROUNDS = 7;

/** Reads the flower shop's page, screenshot and all, on a browser that is kept warm and on one launched each time. */
export default async function browser(): Promise<Row[]> {
  const warm = await startApp({ CARTWRIGHT_BROWSERS: '1' });
  const cold = await startApp({ CARTWRIGHT_BROWSERS: '1', CARTWRIGHT_BROWSER_WARM_MS: '0' });
  const samples = { warm: [] as number[], cold: [] as number[] };
  try {
    // The first round loads each Worker's code, and launches the browser that stays warm.
    for (let round = 0; round <= ROUNDS; round++) {
      samples.warm.push(await timedRead(warm, 1));
      samples.cold.push(await timedRead(cold, 0));
    }
  } finally {
    await Promise.all([warm.stop(), cold.stop()]);
  }
  const median = (times: number[]): number => percentile(times.slice(1), 0.5);
  return [ratioRow('WebMCP read: warm browser / launching one', median(samples.warm), median(samples.cold), 0.5)];
}

/** Waits afterwards until the pool is at rest, so that its tidying up is charged to neither side. */
async function timedRead(app: App, warmAtRest: number): Promise<number> {
  const elapsed = await timed(async () => {
    const { body } = await app.api('POST', '/inspect/webmcp', { domain: 'flower-shop.local' });
    if (!body.ok) throw new Error(`The page was not read: ${JSON.stringify(body.failure ?? body)}`);
  });
  for (let polls = 0; polls < 100; polls++) {
    await pause(300);
    const { free, warm } = (await app.api('GET', '/browsers')).body;
    if (free === 1 && warm === warmAtRest) return elapsed;
  }
  throw new Error('The browser pool did not come to rest.');
}
