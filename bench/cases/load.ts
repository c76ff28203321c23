import { execFileSync } from 'node:child_process';
import { type App, startApp } from '../../test/support/app.ts';
import { startTestStore } from '../../test/support/test-store.ts';
import { STORE_DELAY_MS, search } from '../api.ts';
import { percentile, type Row, ratioRow, timed } from '../measure.ts';
import { startSizedStore } from '../sized-store.ts';

const CALLERS = 100;
const AUDITS = 10;
const SECONDS = 60;
/** workerd's resident memory climbs for its first 30,000 calls or so, though its live heap does not. */
const WARM_UP_SECONDS = 60;

/** The resident memory of the launcher and of workerd together. */
function residentMiB(app: App): number {
  const rows = execFileSync('ps', ['-A', '-o', 'pgid=,rss='], { encoding: 'utf8' }).trim().split('\n');
  const ours = rows.map((row) => row.trim().split(/\s+/).map(Number)).filter(([group]) => group === app.pid());
  return ours.reduce((sum, [, kib = 0]) => sum + kib / 1024, 0);
}

async function press(app: App, domain: string, seconds: number): Promise<{ latencies: number[]; errors: number }> {
  const until = performance.now() + seconds * 1000;
  const outcome = { latencies: [] as number[], errors: 0 };
  const caller = async (): Promise<void> => {
    while (performance.now() < until)
      outcome.latencies.push(await timed(() => search(app, domain).catch(() => outcome.errors++)));
  };
  await Promise.all(Array.from({ length: CALLERS }, caller));
  return outcome;
}

/** The same callers, while audits of as many flower shops run: as one ends, the next begins. */
async function pressDuringAudits(app: App, domain: string): Promise<Row[]> {
  const verdicts: unknown[] = [];
  let isPressing = true;
  const auditor = async (): Promise<void> => {
    const shop = await startTestStore({ delayMs: STORE_DELAY_MS });
    while (isPressing) {
      let audit = (await app.api('POST', '/audits', { domain: shop.url })).body;
      while (audit.id && !['finished', 'failed'].includes(audit.status))
        audit = (await app.api('GET', `/audits/${audit.id}?wait=30`)).body;
      verdicts.push(audit.verdict);
    }
    await shop.close();
  };
  const auditors = Array.from({ length: AUDITS }, auditor);
  const { latencies, errors } = await press(app, domain, SECONDS);
  isPressing = false;
  await Promise.all(auditors);
  const value = errors + verdicts.filter((verdict) => verdict !== 'pass').length;
  const detail = `${latencies.length} calls and ${verdicts.length} audits`;
  return [
    { name: `errors while ${AUDITS} audits run`, value, atMost: 0, detail },
    ratioRow('p99 against the median while they run', percentile(latencies, 0.99), percentile(latencies, 0.5), 3),
  ];
}

export default async function run(): Promise<Row[]> {
  const [app, store] = await Promise.all([startApp(), startSizedStore({ delayMs: STORE_DELAY_MS })]);
  try {
    const warming = await press(app, store.url, WARM_UP_SECONDS);
    const memory: number[] = [];
    const sampler = setInterval(() => memory.push(residentMiB(app)), 1000);
    const { latencies, errors } = await press(app, store.url, SECONDS);
    clearInterval(sampler);
    const third = Math.floor(memory.length / 3);
    const [middle, last] = [Math.max(...memory.slice(third, -third)), Math.max(...memory.slice(-third))];
    const detail = `${latencies.length} calls, ${Math.round(latencies.length / SECONDS)} a second`;
    return [
      { name: `errors with ${CALLERS} callers for ${SECONDS} s`, value: warming.errors + errors, atMost: 0, detail },
      ratioRow('p99 against the median', percentile(latencies, 0.99), percentile(latencies, 0.5), 3),
      ratioRow('peak memory in the last third against the middle third', last, middle, 1.1, 'MiB'),
      ...(await pressDuringAudits(app, store.url)),
    ];
  } finally {
    store.close();
    await app.stop();
  }
}
