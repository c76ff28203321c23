import { setTimeout as pause } from 'node:timers/promises';
import { type App, startApp } from '../../test/support/app.ts';
import { type ChangeableStore, startChangeableStore } from '../../test/support/changeable-store.ts';
import type { Monitor } from '../../workers/contract/monitors.ts';
import { type Row, ratioRow, timed } from '../measure.ts';

const GIVE_UP_MS = 120_000;

async function allMonitors(app: App): Promise<Monitor[]> {
  const all: Monitor[] = [];
  for (let cursor: string | null = ''; cursor !== null; ) {
    const { body } = await app.api('GET', `/monitors?limit=200&cursor=${cursor}`);
    all.push(...body.monitors);
    cursor = body.next;
  }
  return all;
}

/** Makes `count` monitors due at one tick, and times that tick until the store has heard from them all. */
async function drain(app: App, store: ChangeableStore, count: number): Promise<{ eachMs: number; wrong: number }> {
  const ids: string[] = [];
  // The launcher's own ticks must not start on them early, so each has had a check and is next due in a day.
  for (let n = 0; n < count; n++) {
    const settings = { domain: store.host, interval_minutes: 1440 };
    const { body } = await app.api('POST', '/monitors', { ...settings, paused: true });
    await app.api('PATCH', `/monitors/${body.id}`, { paused: false });
    await app.api('POST', `/monitors/${body.id}/run`);
    ids.push(body.id);
  }
  const before = new Map((await allMonitors(app)).map(({ id, recent }) => [id, recent.length]));
  const giveUpAt = Date.now() + GIVE_UP_MS;
  store.requests.length = 0;
  const elapsed = await timed(async () => {
    await (await fetch(`${app.url}/cdn-cgi/local/scheduled?time=${Date.now() + 25 * 3_600_000}`)).text();
    while (store.requests.length < count && Date.now() < giveUpAt) await pause(5);
  });
  await pause(1000);
  const wrong = (await allMonitors(app)).filter(({ id, recent }) => recent.length - (before.get(id) ?? 0) !== 1).length;
  for (const id of ids) await app.api('DELETE', `/monitors/${id}`);
  return { eachMs: elapsed / count, wrong };
}

export default async function run(): Promise<Row[]> {
  const [app, store] = await Promise.all([startApp(), startChangeableStore()]);
  try {
    await drain(app, store, 100);
    const few = await drain(app, store, 100);
    const many = await drain(app, store, 1000);
    return [
      ratioRow('cost of a due monitor among 1,000, against one among 100', many.eachMs, few.eachMs, 1.5),
      { name: 'monitors with no result, or with two', value: few.wrong + many.wrong, atMost: 0, detail: 'of 1,100' },
    ];
  } finally {
    await Promise.all([app.stop(), store.close()]);
  }
}
