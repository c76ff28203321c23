import { afterAll, describe, expect, test } from 'vitest';
import { inProcessStores } from '../../../cli/node/test-stores.ts';
import { type AuditProgress, auditReportSchema } from '../../../workers/contract/audits.ts';
import { audit } from '../../../workers/core/audit/audit.ts';
import { judge } from '../../../workers/core/audit/judge.ts';

import { RULES } from '../../../workers/core/audit/rules.ts';
import { coverageLine, fixFirst, headline } from '../../../workers/core/reporters/summary.ts';
import { RequestError } from '../../../workers/core/request-error.ts';
import { profileDocument } from '../../../workers/core/ucp/platform-profile.ts';
import { meddlingWith, startAuditor, USUAL_SIZE, WHOLE } from '../../support/audit.ts';
import { testContext } from '../../support/environment.ts';
import { testGathering, testJudging } from '../../support/garbled-audits.ts';
import { startServer } from '../../support/server.ts';
import { startTestStore } from '../../support/test-store.ts';

const auditor = await startAuditor(USUAL_SIZE);
const shop = await startTestStore();
const auditThrough = meddlingWith(shop, auditor);
const clean = await auditor.audit({ domain: shop.url, ...WHOLE });
const cleanRequests = [...shop.requests];
afterAll(() => Promise.all([auditor.close(), shop.close()]));

const toolsCalled = (recording: typeof clean.recording, tool: string) =>
  recording.calls.filter((call) => call.tool === tool);

describe('a sound store', () => {
  test('is walked to "ready to pay" over both transports, with nothing to report', () => {
    const report = auditReportSchema.parse(clean.report);
    expect(report).toMatchObject({
      ok: true,
      grade: 'A',
      score: 1,
      reached: 'checkout',
      note: null,
      findings: [],
      left_behind: [],
    });
    expect(report.journey.filter(({ status }) => status !== 'pass').map(({ step }) => step)).toEqual([
      'order',
      'order',
    ]);
    expect(report.passed.length + report.not_checked.length).toBe(RULES.length);
    expect(report.not_checked.map(({ rule }) => rule)).toContain('completed-order');
    expect(report.requests).toBe(cleanRequests.length);
  });

  test('gets no order, and has all that was opened canceled', async () => {
    expect(cleanRequests.filter(({ path, body }) => /complete/.test(path + body))).toEqual([]);
    const opened = toolsCalled(clean.recording, 'create_checkout').flatMap(
      ({ payload }) => (payload as { id?: string })?.id ?? [],
    );
    expect(opened.length).toBeGreaterThan(4);
    for (const id of opened) {
      const reply = await fetch(`${shop.url}/rest/checkout-sessions/${id}`, {
        headers: { 'ucp-agent': 'profile="https://example.com/p"' },
      });
      expect(await reply.json()).toMatchObject({ status: 'canceled' });
    }
  });

  test('gets the same report again, and from its recording offline', async () => {
    const stable = (report: object) =>
      JSON.stringify(report, (key, value) => (/exchange_id|started_at|duration_ms/.test(key) ? undefined : value));
    expect(stable((await auditor.audit({ domain: shop.url, ...WHOLE })).report)).toBe(stable(clean.report));
    expect(judge(JSON.parse(JSON.stringify(clean.recording)))).toEqual(clean.report);
  });

  test('has a headline that says that paying was not tried, and a coverage that says how to try it', () => {
    const { report } = clean;
    expect(headline(report)).toBe('An agent can buy here (the audit reached payment; paying was not tried)');
    expect(fixFirst(report)).toBeUndefined();
    expect(report.coverage.products_checked).toBeGreaterThan(0);
    expect(report.coverage.untested_capabilities).toContain('dev.ucp.shopping.order');
    expect(coverageLine(report)).toMatch(
      /looked at\. Declared but not tested: .*More rules would be checked with .*`--/,
    );
  });

  test('has its cost added up from the tool list and one journey', () => {
    const { tokens, tools } = clean.report.cost;
    expect(tools.map(({ name }) => name).slice(0, 3)).toEqual(['tools/list', 'search_catalog', 'get_product']);
    expect(tools[1]).toMatchObject({
      calls: 1,
      heaviest_fields: expect.arrayContaining([
        expect.objectContaining({ path: expect.stringMatching(/^\$\.products/) }),
      ]),
    });
    expect(tokens).toBe(tools.reduce((sum, tool) => sum + tool.tokens, 0));
  });

  test.each([
    { id: 'p', handler_id: 'test_card', type: 'card', credential: { type: 'token', token: 'tok_visa' } },
    { instruments: [{ credential: { type: 'token', token: 'tok_visa' } }] },
    { token: 'tok_visa' },
  ])('gets one order with allow_purchase and %j, whose token is in no record', async (payment) => {
    const { report, recording } = await auditor.audit({ domain: shop.url, allow_purchase: true, payment });
    expect(report).toMatchObject({ reached: 'order', findings: [], left_behind: [{ kind: 'order' }] });
    expect(toolsCalled(recording, 'complete_checkout')).toHaveLength(1);
    expect(JSON.stringify(recording.calls)).not.toContain('tok_visa');
  });

  test.each(['flower-shop.local', 'hotel.local'])(
    '%s is bought from unasked, with no error or warning',
    async (domain) => {
      const profiles = { own: async () => 'https://cartwright.invalid/profiles/{version}.json' };
      const { report } = await auditor.audit({ domain }, { testStores: inProcessStores(profileDocument), profiles });
      expect(report).toMatchObject({ grade: 'A', reached: 'order', findings: [], note: null });
      expect(report.left_behind.filter(({ kind }) => kind !== 'order')).toEqual([]);
    },
  );

  test('may have its pages on this machine, if it is a built-in one', () => {
    const recording = JSON.parse(
      JSON.stringify(clean.recording).replaceAll(
        `"continue_url":"${shop.url}`,
        '"continue_url":"http://stores.localhost:8787',
      ),
    );
    const raised = (domain: string) =>
      judge({ ...recording, domain, store: { ...recording.store, local: false } }).findings.map(({ rule }) => rule);
    expect(raised('flower-shop.local')).toEqual([]);
    expect(raised('shop.example.com')).toEqual(['continue-url-https']);
  });

  test('is not bought from, even as a test store, by an audit that must never order', async () => {
    const requestContext = testContext({ testStores: inProcessStores(profileDocument) });
    const { recording } = await audit({ domain: 'flower-shop.local', never_order: true }, requestContext);
    expect(toolsCalled(recording, 'update_checkout')).not.toEqual([]);
    expect(toolsCalled(recording, 'complete_checkout')).toEqual([]);
  });

  test('is as sound at its older version', async () => {
    const { report } = await auditThrough((request, forward) => {
      if (request.path === '/.well-known/ucp') request.url = '/.well-known/ucp/2026-04-08';
      return forward();
    });
    expect(report).toMatchObject({ version: '2026-04-08', reached: 'checkout', findings: [] });
  });
});

describe('verdicts', () => {
  test('a broken transport is not hidden by the other', async () => {
    const { report } = await auditThrough((request, forward) =>
      request.path.startsWith('/rest') ? new Response('Oops', { status: 500 }) : forward(),
    );
    expect(report.findings).toMatchObject([{ rule: 'no-crash', consequences: ['journey'], transports: ['rest'] }]);
    expect(report).toMatchObject({ ok: false, grade: 'C' });
  });

  test('a store where nothing can be bought is F', async () => {
    const store = await startTestStore({ fault: 'variant-mismatch' });
    const { report } = await auditor.audit({ domain: store.url }).finally(store.close);
    expect(report.grade).toBe('F');
    expect(report.findings[0].consequences).toEqual(expect.arrayContaining(['journey', 'variant-accepted']));
  });

  test.each([
    [
      'for payment',
      [{ type: 'error', code: 'missing', path: '$.payment', content: 'Pay.', severity: 'recoverable' }],
      'pass',
      'A',
      [],
    ],
    ['without saying why', [], 'skip', 'A', ['incomplete-explained']],
  ])('a checkout that stays incomplete %s is no failure', async (_, messages, status, grade, rules) => {
    const { report } = await auditThrough(async (request, forward) => {
      const reply = await forward();
      if (!/^\/(rest|\.well-known)/.test(request.path)) return reply;
      const body = await reply.json();
      if (request.path.includes('well-known')) body.ucp.services['dev.ucp.shopping'].shift();
      return Response.json(
        body.status === 'ready_for_complete' ? { ...body, status: 'incomplete', messages } : body,
        reply,
      );
    });
    expect(report.journey.find(({ step }) => step === 'ready')).toMatchObject({ transport: 'rest', status });
    expect(report).toMatchObject({ ok: true, grade, findings: rules.map((rule) => ({ rule, severity: 'warning' })) });
  });

  test('a handoff is a proper ending', async () => {
    const store = await startTestStore({ fault: 'rule-escalation-message' });
    const { report } = await auditor
      .audit({ domain: store.url, disabled_rules: ['escalation-message'] })
      .finally(store.close);
    expect(report).toMatchObject({ ok: true, grade: 'A', findings: [], disabled_rules: ['escalation-message'] });
    expect(report.passed.map(({ rule }) => rule)).not.toContain('escalation-message');
  });

  test('finding nothing to buy proves nothing, and an item id gets round it', async () => {
    const store = await startTestStore({ fault: 'rule-item-found' });
    const without = await auditor.audit({ domain: store.url });
    const given = await auditor.audit({ domain: store.url, item_id: 'glass-vase-small' }).finally(store.close);
    expect(without.report).toMatchObject({ verdict: 'inconclusive', grade: null, reached: 'search' });
    expect(without.report.not_checked.map(({ rule }) => rule)).toEqual(
      expect.arrayContaining(['journey', 'totals-sum', 'unknown-item']),
    );
    expect(given.report).toMatchObject({ grade: 'A', reached: 'checkout', findings: [] });
  });

  test('a store that is not there has one finding, and no pass', async () => {
    const gone = await startServer(() => ({}));
    await gone.close();
    const { report } = await auditor.audit({ domain: gone.origin });
    expect(report).toMatchObject({
      ok: false,
      grade: 'F',
      failure: { code: 'connection_failed' },
      passed: [],
      findings: [{ rule: 'profile-readable' }],
    });
  });

  test('a reply that was too large to keep proves nothing', () => {
    const calls = clean.recording.calls.map((call) =>
      call.step === 'repeat' ? { ...call, payload: null, cut: true as const } : call,
    );
    const report = judge({ ...clean.recording, calls });
    expect(report.findings).toEqual([]);
    expect(report.not_checked).toContainEqual(
      expect.objectContaining({ rule: 'idempotent-retry', reason: expect.stringContaining('too large') }),
    );
  });

  test('a mistyped rule id is refused before anything is sent', async () => {
    shop.requests.length = 0;
    await expect(auditor.audit({ domain: shop.url, disabled_rules: ['total-sum'] })).rejects.toThrow(/totals-sum/);
    expect(shop.requests).toEqual([]);
  });
});

test("a sandbox's audit waits out our own limit on requests to one host", async () => {
  let count = 0;
  const admit = async () => {
    if (++count === 10) throw new RequestError(429, 'rate_limited', 'Too many.', { retryAfter: 0.01 });
  };
  const { report } = await auditor.audit({ domain: shop.url, sandbox: true, only_rules: ['journey'] }, { admit });
  expect(report).toMatchObject({ verdict: 'pass', requests: count - 1 });
});

test('a catalog that knows none of the words is browsed', async () => {
  const { report } = await auditThrough((request, forward) => {
    request.body = request.body.replace(/"query":"[^"]*"/, '"query":"zzz"');
    return forward();
  }, WHOLE);
  expect(report).toMatchObject({ reached: 'checkout', findings: [{ rule: 'search-title' }] });
});

testJudging(clean.recording, 4);
testGathering(auditThrough, [1, 12]);

test('progress is told as the journey goes', async () => {
  const told: AuditProgress[] = [];
  await audit(
    { domain: shop.url, max_requests: 100 },
    testContext({ profiles: { own: async () => undefined } }),
    (progress) => told.push(progress),
  );
  expect(told.find(({ activity }) => activity === 'create_cart over MCP')?.journey).toContainEqual(
    expect.objectContaining({ step: 'product', status: 'pass' }),
  );
  expect(told.at(-1)?.requests).toBeGreaterThan(50);
});

test('out of stock under an HTTP error is reported, though the call reads it as an answer', async () => {
  const { report } = await auditThrough(async ({ path }, forward) => {
    const reply = await forward();
    const text = await reply.clone().text();
    if (!path.startsWith('/rest') || !text.includes('item_unavailable')) return reply;
    return new Response(text.replaceAll('item_unavailable', 'out_of_stock'), { status: 400, headers: reply.headers });
  }, WHOLE);
  expect(report.findings).toMatchObject([{ rule: 'business-outcome', message: expect.stringContaining('HTTP 400') }]);
});
