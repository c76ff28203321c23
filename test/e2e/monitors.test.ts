import { Webhook } from 'standardwebhooks';
import { beforeEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import {
  alertPayloadSchema,
  checkReportSchema,
  monitorResultSchema,
  newMonitorSchema,
} from '../../workers/contract/monitors.ts';
import { startFront } from '../support/audit.ts';
import { type ChangeableStore, holdAnswers, startChangeableStore } from '../support/changeable-store.ts';
import { eventually } from '../support/eventually.ts';
import { startServer } from '../support/server.ts';
import { sharedApp } from '../support/shared.ts';
import { startTestStore } from '../support/test-store.ts';

const app = await sharedApp();
let store: ChangeableStore;
let clock = Date.now();

beforeEach(async () => {
  store = await startChangeableStore();
  return async () => {
    const { body } = await app.api('GET', '/monitors?limit=200');
    for (const { id } of body.monitors) await app.api('DELETE', `/monitors/${id}`);
    await store.close();
  };
});

const results = async (id: string, query = '') =>
  (await app.api('GET', `/monitors/${id}/results${query}`)).body.results;
const alerts = async (id: string) => (await app.api('GET', `/monitors/${id}/alerts`)).body.alerts;
const run = async (id: string) => monitorResultSchema.parse((await app.api('POST', `/monitors/${id}/run`)).body);
const tickAt = async (time: number) => (await fetch(`${app.url}/cdn-cgi/local/scheduled?time=${time}`)).text();

async function monitor(more = {}) {
  const { body } = await app.api('POST', '/monitors', { domain: store.host, interval_minutes: 60, ...more });
  return newMonitorSchema.parse(body);
}

/** Ticks two hours on, and waits for the check that this makes due. */
async function nextCheck(id: string) {
  const before = (await results(id)).length;
  clock += 2 * 3_600_000;
  await tickAt(clock);
  await eventually(async () => expect((await results(id)).length).toBeGreaterThan(before));
}

async function startReceiver() {
  const accepted: { headers: Record<string, string>; body: string }[] = [];
  const server = await startServer(({ headers, body }) => {
    if (!receiver.down) accepted.push({ headers: headers as Record<string, string>, body });
    return new Response(null, { status: receiver.down ? 503 : 204 });
  });
  onTestFinished(server.close);
  const verified = (secret: string) =>
    accepted.map(({ body, headers }) => alertPayloadSchema.parse(new Webhook(secret).verify(body, headers)));
  const receiver = { ...server, url: `${server.origin}/hook`, down: false, verified };
  return receiver;
}

describe('through the scheduled handler and the queue', () => {
  it('a store breaks, recovers, changes and drops a grade, with one verifiable alert for each', async () => {
    const receiver = await startReceiver();
    const { id, webhook_secret } = await monitor({ depth: 'health', webhook_url: receiver.url });
    const steps = [
      () => {},
      () => (store.down = true),
      () => {},
      () => (store.down = false),
      () => delete store.profile.ucp.capabilities['dev.ucp.shopping.cart'],
      () => delete store.profile.ucp.payment_handlers,
      () => {},
    ];
    for (const step of steps) {
      step();
      await nextCheck(id);
    }
    await eventually(() => expect(receiver.requests).toHaveLength(4));
    expect(receiver.verified(webhook_secret)).toMatchObject([
      { type: 'down', data: { domain: store.host, failure: { status: 503 } } },
      { type: 'recovered' },
      { type: 'breaking_change', data: { changes: [{ kind: 'capability_removed' }] } },
      { type: 'grade_dropped', data: { previous_grade: 'A' } },
    ]);
    expect(await alerts(id)).toHaveLength(4);
    const notable = await results(id, '?only=notable');
    expect(notable.map(({ tries }: { tries: number }) => tries)).toEqual([1, 1, 1, 1, 2]);
  });

  it('store and receiver are both down at first, and each alert still arrives once, in order', async () => {
    const receiver = await startReceiver();
    receiver.down = store.down = true;
    const { id, webhook_secret } = await monitor({ webhook_url: receiver.url });
    await nextCheck(id);
    store.down = false;
    await nextCheck(id);
    await eventually(() => expect(receiver.requests.length).toBeGreaterThan(1));
    receiver.down = false;
    await eventually(async () => expect(await alerts(id)).toMatchObject(Array(2).fill({ delivery: 'delivered' })));
    expect(receiver.verified(webhook_secret).map(({ type }) => type)).toEqual(['down', 'recovered']);
    const [, down] = await alerts(id);
    expect(down.attempts[0]).toMatchObject({ status: 503 });
    const ids = receiver.requests.slice(0, -1).map(({ headers }) => headers['webhook-id']);
    expect(new Set(ids)).toEqual(new Set([down.id]));
  });

  it('two ticks at once, and a restart in the middle of a batch, leave one result for each monitor', async () => {
    const slow = await startChangeableStore();
    onTestFinished(slow.close);
    const release = holdAnswers(slow);
    const ids: string[] = [];
    for (let n = 0; n < 40; n++) ids.push((await monitor({ domain: n % 2 ? slow.host : store.host })).id);
    const counts = () => Promise.all(ids.map(async (id) => (await results(id)).length));
    await Promise.all([app.tick(), app.tick()]);
    // The store that does not answer holds up no other.
    await eventually(async () => expect(await counts()).toEqual(ids.map((_, n) => (n % 2 ? 0 : 1))));
    expect(slow.requests.length).toBeGreaterThan(0);
    await app.kill();
    release();
    await app.restart();
    await Promise.all([app.tick(), app.tick()]);
    await eventually(async () => expect(await counts()).toEqual(ids.map(() => 1)));
    expect(store.requests.filter(({ path }) => path === '/.well-known/ucp')).toHaveLength(20);
  });

  it("offers the operator's stores only while their last check passed", async () => {
    const offered = async () => (await app.api('GET', '/try-stores', undefined, { token: null })).body.stores;
    await app.restart({ CARTWRIGHT_TRY_STORES: `${store.origin}/some/page` });
    onTestFinished(() => app.restart());
    await eventually(async () => expect(await offered()).toEqual([{ domain: store.host }]));
    expect((await app.api('GET', '/monitors')).body.monitors).toEqual([]);
    store.down = true;
    await tickAt(Date.now() + 6 * 60_000);
    await eventually(async () => expect(await offered()).toEqual([]));
  });
});

describe('checking now', () => {
  it('reports what changed in the tools, and stores an unchanged profile once', async () => {
    const { id } = await monitor({ depth: 'tools' });
    const first = await run(id);
    store.profile = { ucp: Object.fromEntries(Object.entries(store.profile.ucp).reverse()) };
    store.tools[0].inputSchema.required.push('cart');
    store.tools.pop();
    const second = await run(id);
    expect(second.changes.map(({ message }) => message)).toEqual([
      'The tool get_cart was removed.',
      'The tool create_cart now requires cart.',
    ]);
    expect(second.manifest_hash).toBe(first.manifest_hash);
    expect((await app.api('GET', `/monitors/${id}/manifests/${first.manifest_hash}`)).body).toEqual(store.profile);
    expect((await run(id)).changes).toEqual([]);
  });

  it('an audit that is kept from looking has no grade, and raises no alert and no change', async () => {
    const shop = await startTestStore();
    let refusal: RegExp | undefined;
    const front = await startFront(shop, ({ path, body }, forward) =>
      refusal?.test(path + body) ? new Response(null, { status: 429, headers: { 'retry-after': '60' } }) : forward(),
    );
    onTestFinished(async () => void (await Promise.all([shop.close(), front.close()])));
    const { id, badge_url } = await monitor({ domain: front.origin, depth: 'audit' });
    expect(await run(id)).toMatchObject({ ok: true, grade: expect.any(String) });
    for (refusal of [/create_checkout|checkout-sessions/, /well-known/]) {
      const note = expect.stringContaining('Wait');
      expect(await run(id)).toMatchObject({ ok: true, grade: null, changes: [], note });
      expect(await (await fetch(`${badge_url}`)).text()).toContain('UCP: inconclusive');
    }
    refusal = undefined;
    expect(await run(id)).toMatchObject({ ok: true, grade: expect.any(String), changes: [] });
    expect(await alerts(id)).toEqual([]);
  });

  it('names the audit rules that began to fail, says why the grade fell, and keeps the report', async () => {
    const shop = await startTestStore();
    let renames = false;
    const front = await startFront(shop, async ({ path, body }, forward) => {
      const reply = await forward();
      if (!renames || !/search/.test(path + body)) return reply;
      return new Response((await reply.text()).replace(/("variants\\?":\[\{\\?"id\\?":\\?")/g, '$1old-'), reply);
    });
    onTestFinished(async () => void (await Promise.all([shop.close(), front.close()])));
    const { id } = await monitor({ domain: front.origin, depth: 'audit', paused: true });
    expect(await run(id)).toMatchObject({ ok: true, grade: 'A' });
    renames = true;
    const { ok, grade, reason, changes, report_id } = await run(id);
    expect(ok).toBe(true);
    expect(changes).toContainEqual(
      expect.objectContaining({ message: expect.stringMatching(/audit rule .* to fail/) }),
    );
    const report = checkReportSchema.parse((await app.api('GET', `/monitors/${id}/reports/${report_id}`)).body);
    expect([report.grade, report.findings[0].message]).toEqual([grade, reason]);
    expect(report.exchanges.map((each) => each.id)).toContain(report.findings[0].exchange_ids[0]);
  });

  it("uses the workspace's stored credentials", async () => {
    await app.api('POST', '/connections', { kind: 'header', domain: store.host, token: 'stored-token' });
    const { id } = await monitor({ depth: 'tools', paused: true });
    await run(id);
    expect(store.requests.at(-1)?.headers.authorization).toBe('Bearer stored-token');
  });

  it('does not call a store down that passes its second try', async () => {
    const { id } = await monitor({ paused: true });
    store.down = true;
    const checked = run(id);
    await vi.waitUntil(() => store.requests.length > 0, { timeout: 45_000, interval: 5 });
    store.down = false;
    expect(await checked).toMatchObject({ ok: true, tries: 2 });
    expect(await alerts(id)).toEqual([]);
  });

  it('raises one alert when asked five times at once', async () => {
    const { id } = await monitor();
    store.down = true;
    await Promise.all(Array.from({ length: 5 }, () => run(id)));
    expect(await alerts(id)).toMatchObject([{ payload: { type: 'down' }, delivery: 'no_webhook' }]);
  });
});

describe('a monitor', () => {
  it('sends a test, signed with its latest secret', async () => {
    const receiver = await startReceiver();
    const { id } = await monitor();
    expect((await app.api('POST', `/monitors/${id}/test`)).body.code).toBe('no_webhook');
    await app.api('PATCH', `/monitors/${id}`, { webhook_url: receiver.url });
    const { webhook_secret } = (await app.api('POST', `/monitors/${id}/secret`)).body;
    expect((await app.api('POST', `/monitors/${id}/test`)).body.delivery).toBe('delivered');
    expect(receiver.verified(webhook_secret)).toMatchObject([{ type: 'test' }]);
    expect(JSON.stringify((await app.api('GET', `/monitors/${id}`)).body)).not.toContain('whsec_');
  });

  it.each([
    [301, 'delivered'],
    [307, 'delivered'],
    [302, 'failed'],
  ])('whose webhook redirects with %i has its alert %s', async (status, delivery) => {
    const receiver = await startServer(({ path }) =>
      path === '/hook' ? new Response(null, { status, headers: { location: '/next' } }) : {},
    );
    onTestFinished(receiver.close);
    const { id } = await monitor({ webhook_url: `${receiver.origin}/hook`, paused: true });
    expect((await app.api('POST', `/monitors/${id}/test`)).body.delivery).toBe(delivery);
  });

  it('has a public badge and status that can be switched off', async () => {
    const { id, badge_url } = await monitor();
    const badge = () => fetch(String(badge_url));
    await run(id);
    expect(await (await badge()).text()).toContain('grade A');
    store.down = true;
    await run(id);
    expect(await (await badge()).text()).toContain('down');
    const status = await (await fetch(String(badge_url).replace('/badge.svg', ''))).json();
    expect(status).toMatchObject({ state: 'down', uptime: expect.any(Number), days: expect.any(Array) });
    expect(JSON.stringify(status)).not.toMatch(/failure|mon_/);
    await app.api('PATCH', `/monitors/${id}`, { public: false });
    expect((await badge()).status).toBe(404);
    expect((await app.api('PATCH', `/monitors/${id}`, { public: true })).body.badge_url).not.toBe(badge_url);
  });

  it.each([
    ['interval_minutes', { interval_minutes: 4 }],
    ['interval_minutes', { interval_minutes: 1441 }],
    ['interval_minutes', { interval_minutes: 30, depth: 'audit' }],
    ['domain', { domain: 'not a domain' }],
    ['domain', { domain: 'http://user:password@localhost' }],
    ['webhook_url', { webhook_url: 'ftp://example.com' }],
    ['webhook_url', { webhook_url: 'hook' }],
  ])('refuses a bad %s: %j', async (field, bad) => {
    const { id } = await monitor({ paused: true });
    const made = await app.api('POST', '/monitors', { domain: store.host, interval_minutes: 60, ...bad });
    for (const { body } of [made, await app.api('PATCH', `/monitors/${id}`, bad)]) {
      expect(body).toMatchObject({ status: 400, errors: [{ field }] });
    }
  });
});
