import { createExecutionContext, createMessageBatch, getQueueResult } from 'cloudflare:test';
import { env } from 'cloudflare:workers';
import { beforeEach, expect, it, vi } from 'vitest';
import { openDatabase } from '../../workers/db/database.ts';
import { listAlerts } from '../../workers/db/monitor-alerts.ts';
import {
  findReport,
  findStoredProfile,
  listDays,
  listMonitorResults,
  pruneHistory,
} from '../../workers/db/monitor-history.ts';
import * as queries from '../../workers/db/monitors.ts';
import { checkMonitor } from '../../workers/monitors/check.ts';
import { deliverAlerts } from '../../workers/monitors/deliver.ts';
import { probe } from '../../workers/monitors/probe.ts';
import { consumeJobs } from '../../workers/monitors/queue.ts';
import { tickMonitors } from '../../workers/monitors/tick.ts';
import type { MonitorJob } from '../../workers/runtime/bindings.ts';
import { OWNER } from '../../workers/runtime/caller.ts';
import { createRequestContext } from '../../workers/runtime/request-context.ts';
import { changeMonitor, createMonitor } from '../../workers/services/monitors.ts';

const MINUTE_MS = 60_000;
const DAY_MS = 1440 * MINUTE_MS;
const db = openDatabase(env.DB);
const page = { limit: 50 };

beforeEach(() => env.DB.exec('delete from monitors').then(() => {}));

const create = (more = {}, bindings = env) =>
  createMonitor(
    { env: bindings, db: openDatabase(bindings.DB), caller: OWNER },
    {
      domain: 'flower-shop.local',
      interval_minutes: 60,
      ...more,
    },
  );
const countResults = async (id: string) => (await listMonitorResults(db, id, page)).results.length;

/** Ticks with a queue that only keeps what it is sent, so that the test decides what is delivered. */
async function tick(minutesOn = 0, bindings = env) {
  const jobs: MonitorJob[] = [];
  const MONITOR_JOBS = { sendBatch: (batch: { body: MonitorJob }[]) => jobs.push(...batch.map(({ body }) => body)) };
  await tickMonitors({ ...bindings, MONITOR_JOBS }, Date.now() + minutesOn * MINUTE_MS);
  return jobs;
}

async function consume(queue: string, jobs: MonitorJob[]) {
  const batch = createMessageBatch(
    queue,
    jobs.map((body, n) => ({ id: `${n}`, timestamp: new Date(), attempts: 1, body })),
  );
  await consumeJobs(env, batch);
  return getQueueResult(batch, createExecutionContext());
}

it('makes one result of a message delivered three times', async () => {
  const { id } = await create();
  const [job] = await tick();
  expect((await consume('cartwright-monitors', [job, job])).explicitAcks).toHaveLength(2);
  await vi.waitFor(async () => expect(await countResults(id)).toBe(1), 30_000);
  expect(await checkMonitor(env, id, job)).toBeUndefined();
  expect(await countResults(id)).toBe(1);
});

it('makes one result when two isolates run the same check', async () => {
  const { id } = await create();
  const [job] = await tick();
  const outcomes = await Promise.all([checkMonitor(env, id, job), checkMonitor(env, id, job)]);
  expect(outcomes.filter(Boolean)).toHaveLength(1);
  expect(await listDays(db, id)).toMatchObject([{ checks: 1 }]);
});

it('claims a check again when its message is lost, or ends as a dead letter', async () => {
  await create();
  const [job] = await tick();
  expect(await tick(1)).toEqual([]);
  expect(await tick(11)).toMatchObject([{ id: job.id, seq: 1 }]);
  await consume('cartwright-monitors-dead', [job]);
  expect(await tick()).toMatchObject([{ id: job.id, seq: 1 }]);
});

it('makes up for missed ticks with one check, and leaves a paused monitor alone', async () => {
  const { id } = await create();
  await create({ paused: true });
  const jobs = await tick(600);
  expect(jobs).toHaveLength(1);
  await checkMonitor(env, id, jobs[0]);
  expect(await tick(658)).toEqual([]);
  expect(await tick(660)).toMatchObject([{ seq: 2 }]);
});

it('keeps only the days, and the current profile, of results past 30 days', async () => {
  const { id } = await create();
  const first = await checkMonitor(env, id);
  // The store itself changes, which an edit of the monitor would not stand for.
  await queries.updateMonitor(db, id, { domain: 'hotel.local' });
  const second = await checkMonitor(env, id);
  await pruneHistory(db, Date.now() + 29 * DAY_MS);
  expect(await countResults(id)).toBe(2);
  await pruneHistory(db, Date.now() + 31 * DAY_MS);
  expect(await countResults(id)).toBe(0);
  expect((await listAlerts(db, id, page)).alerts).toEqual([]);
  expect(await findStoredProfile(db, id, first.result.manifest_hash)).toBeUndefined();
  expect(await findStoredProfile(db, id, second.result.manifest_hash)).toBeDefined();
  expect(await queries.findMonitor(db, 'owner', id)).toMatchObject({ uptime: 1 });
});

it('calls down a monitor that was stored as up, when its store fails every call', async () => {
  const { id } = await create({ domain: 'unavailable.flower-shop.local' });
  await queries.updateMonitor(db, id, { state: 'up' });
  const snapshot = JSON.stringify({ standing: { depth: 'health', grade: 'A' } });
  await env.DB.prepare('insert into monitor_baselines values (?, ?)').bind(id, snapshot).run();
  const { result } = await checkMonitor(env, id);
  expect(result).toMatchObject({ ok: false, grade: null, failure: { status: 503 }, changes: [], report_id: '1' });
  const data = { report_url: `http://localhost/monitors/${id}/reports/1` };
  expect((await listAlerts(db, id, page)).alerts).toMatchObject([{ payload: { type: 'down', data } }]);
  expect((await findReport(db, id, 1)).exchanges.at(-1).response.status).toBe(503);
});

it('keeps one report for checks in a row that find the same, and none for a sound store', async () => {
  const { id } = await create({ depth: 'tools' });
  const reports = [];
  for (const fault of ['', 'vague-tools.', 'vague-tools.', '', 'vague-tools.']) {
    await queries.updateMonitor(db, id, { domain: `${fault}flower-shop.local` });
    reports.push((await checkMonitor(env, id)).result.report_id);
  }
  expect(reports).toEqual([undefined, '2', '2', undefined, '5']);
  expect(await findReport(db, id, 3)).toBeUndefined();
  expect((await findReport(db, id, 2)).findings).toContainEqual(
    expect.objectContaining({ rule: 'description_missing' }),
  );
});

it('starts afresh at another store, and keeps its history for another spelling of the same', async () => {
  const change = (domain: string) => changeMonitor({ env, db, caller: OWNER }, id, { domain });
  const { id } = await create({ depth: 'tools' });
  const { result } = await checkMonitor(env, id);
  expect(await change('https://FLOWER-SHOP.local/roses')).toMatchObject({ state: 'up', uptime: 1 });
  expect(await change('hotel.local')).toMatchObject({ state: 'pending', uptime: null, grade: null, recent: [] });
  expect(await findStoredProfile(db, id, result.manifest_hash)).toBeUndefined();
  expect((await checkMonitor(env, id)).result).toMatchObject({ id: '1', ok: true, changes: [] });
  expect([await countResults(id), (await listAlerts(db, id, page)).alerts]).toEqual([1, []]);
});

it('records nothing of a check that was at the old store during the edit', async () => {
  const { id } = await create();
  const DB = {
    prepare: (text: string) => env.DB.prepare(text),
    withSession: () => env.DB.withSession(),
    async batch(all: never) {
      await changeMonitor({ env, db, caller: OWNER }, id, { domain: 'hotel.local' });
      return env.DB.batch(all);
    },
  };
  expect(await checkMonitor({ ...env, DB }, id, (await tick())[0])).toBeUndefined();
  expect(await queries.loadWithBaseline(db, id)).toMatchObject({ monitor: { state: 'pending' }, snapshot: null });
  expect(await tick()).toMatchObject([{ id, seq: 1 }]);
});

it('refuses a private webhook when hosted, and never sends to one saved before', async () => {
  const hosted = { ...env, CARTWRIGHT_MODE: 'hosted' };
  const settings = {
    domain: 'manifest-not-found.flower-shop.local',
    webhook_url: 'https://receiver.invalid.test/hook',
  };
  await expect(create(settings, hosted)).rejects.toMatchObject({ data: { errors: [{ field: 'webhook_url' }] } });
  const { id } = await create(settings);
  await checkMonitor(hosted, id);
  await deliverAlerts(hosted, id, Date.now());
  expect((await listAlerts(db, id, page)).alerts).toMatchObject([
    { delivery: 'failed', attempts: [{ error: expect.stringContaining('public') }] },
  ]);
  expect(JSON.stringify(await queries.loadMonitor(db, id))).not.toMatch(/receiver|whsec_/);
});

it('audits up to checkout and places no order, even at a test store', async () => {
  const requestContext = createRequestContext(env, OWNER);
  const send = vi.spyOn(requestContext.env.testStores, 'send');
  expect(await probe('audit', { domain: 'flower-shop.local', requestContext })).toMatchObject({ grade: 'A' });
  const sent = send.mock.calls.map(([url, { body }]) => `${url} ${body}`).join('\n');
  expect(sent).toContain('create_checkout');
  expect(sent).not.toMatch(/complete_checkout|\/complete/);
});

it('scans no table in any query', async () => {
  const statements = new Set<string>();
  const DB = {
    prepare: (text: string) => statements.add(text) && env.DB.prepare(text),
    batch: (all: never) => env.DB.batch(all),
  };
  const started = { CARTWRIGHT_STARTED_AT: new Date().toISOString(), CARTWRIGHT_TRY_STORES: 'hotel.local' };
  const watched = { ...env, ...started, DB, CARTWRIGHT_MODE: 'hosted' };
  const spy = openDatabase(DB);
  const { id } = await create({}, watched);
  await tick(0, watched);
  await checkMonitor(watched, id);
  await queries.updateMonitor(spy, id, { domain: 'hotel.local' });
  await checkMonitor(watched, id);
  await changeMonitor({ env: watched, db: spy, caller: OWNER }, id, { domain: 'flower-shop.local' });
  await deliverAlerts(watched, id, 0);
  await Promise.all([
    queries.listMonitors(spy, 'owner', { ...page, cursor: 'mon_z' }),
    queries.findPublicMonitor(spy, 'token'),
    queries.releaseClaim(spy, id, 0, ''),
    listMonitorResults(spy, id, { ...page, cursor: 9 }),
    listMonitorResults(spy, id, { ...page, only: 'notable' }),
    listDays(spy, id),
    findReport(spy, id, 1),
    listAlerts(spy, id, page),
    findStoredProfile(spy, id, 'hash'),
  ]);
  await queries.deleteMonitor(spy, 'owner', id);

  expect(statements.size).toBeGreaterThan(25);
  for (const text of statements) {
    const blanks = Array(text.split('?').length - 1).fill(1);
    const { results } = await env.DB.prepare(`explain query plan ${text}`)
      .bind(...blanks)
      .all();
    expect(results.map(({ detail }) => detail).join('\n'), text).not.toMatch(/^SCAN (?!CONSTANT)|TEMP B-TREE/m);
  }
});
