import { afterAll, describe, expect, test } from 'vitest';
import { judge } from '../../../workers/core/audit/judge.ts';
import { DOCUMENTS } from '../../../workers/core/reporters/documents.ts';
import { meddlingWith, startAuditor, USUAL_SIZE, WHOLE } from '../../support/audit.ts';
import { startTestStore } from '../../support/test-store.ts';

const auditor = await startAuditor(USUAL_SIZE);
const shop = await startTestStore();
const auditThrough = meddlingWith(shop, auditor);
afterAll(() => Promise.all([auditor.close(), shop.close()]));

const INCONCLUSIVE = { verdict: 'inconclusive', ok: false, grade: null, score: null, findings: [] };
const isProfile = ({ path }) => path.includes('well-known');
const throttle = () => new Response(null, { status: 429, headers: { 'retry-after': '60' } });
const passedOver = (report, transport) =>
  report.journey.filter((step) => step.transport === transport && step.status === 'pass').map(({ step }) => step);

describe.each([
  ['drops every connection', (response) => void response.destroy()],
  ['leaves its proxy answering 502', () => new Response('Bad gateway', { status: 502 })],
])('a store that dies and %s', (_, die) => {
  test.each([2, 3, 5, 8, 13, 32, 70])('at request %i is inconclusive', async (last) => {
    let count = 0;
    const { report, recording } = await auditThrough((_, forward, response) =>
      ++count >= last ? die(response) : forward(),
    );
    expect(report).toMatchObject({ ...INCONCLUSIVE, note: expect.stringMatching(/^The store stopped answering/) });
    expect(report.journey.filter(({ status }) => status === 'fail')).toEqual([]);
    expect(report.passed.length).toBeGreaterThan(last);
    expect(judge(JSON.parse(JSON.stringify(recording)))).toEqual(report);
  });
});

describe('a store that is up', () => {
  test('and drops each checkout has failed', async () => {
    const { report } = await auditThrough((request, forward, response) =>
      /create_checkout|checkout-sessions/.test(request.path + request.body) ? void response.destroy() : forward(),
    );
    expect(report).toMatchObject({ verdict: 'fail', grade: 'F', findings: [{ rule: 'journey' }] });
  });

  test('with an endpoint that was down from the start has failed', async () => {
    const { report } = await auditThrough((request, forward) =>
      request.path === '/mcp' ? new Response(null, { status: 502 }) : forward(),
    );
    expect(report).toMatchObject({ verdict: 'fail', note: null, findings: [{ rule: 'tools-listed' }] });
  });

  test('and loses the reply to one update is not blamed for what the update did', async () => {
    const { report } = await auditThrough(async (request, forward, response) => {
      const reply = await forward();
      return request.method === 'PUT' && request.path.includes('/carts/') ? void response.destroy() : reply;
    });
    expect(report).toMatchObject({ ...INCONCLUSIVE, note: expect.stringContaining('update_cart over REST') });
    expect(report.left_behind).toEqual([]);
  });
});

const buyerIp = ({ json }) =>
  Response.json(
    { jsonrpc: '2.0', id: json?.id, error: { code: -32000, message: 'Missing required buyer IP header.' } },
    { status: 422 },
  );

describe.each([
  ['429 for a minute', throttle, /throttled.*Wait/],
  ['503', () => new Response(null, { status: 503, headers: { 'retry-after': '600' } }), /unavailable/],
  ['401', () => new Response(null, { status: 401 }), /turned us away.*(--header|send a header)/],
])('%s', (_, refuse, note) => {
  test.each([
    ['the profile', isProfile],
    ['every endpoint', (request) => !isProfile(request)],
    ['checkouts', ({ path, body }) => /create_checkout|checkout-sessions/.test(path + body)],
    ['one probe', ({ path, body }) => /lookup/.test(path + body), WHOLE],
  ])('at %s is inconclusive', async (_, picks, size?) => {
    const { report } = await auditThrough((request, forward) => (picks(request) ? refuse() : forward()), size);
    expect(report).toMatchObject({ ...INCONCLUSIVE, note: expect.stringMatching(note) });
  });
});

test('a demand for a header is inconclusive, and the note names it', async () => {
  const { report } = await auditThrough((request, forward) =>
    request.body.includes('tools/call') ? buyerIp(request) : forward(),
  );
  expect(report).toMatchObject({ ...INCONCLUSIVE, note: expect.stringMatching(/buyer IP header.*--header/) });
});

test.each(['profile-unreachable', 'members-only', 'signatures'])('the fault %s is inconclusive', async (fault) => {
  const { report } = await auditor.audit({ domain: `${fault}.flower-shop.local` });
  expect(report).toMatchObject(INCONCLUSIVE);
});

test("one transport's limit does not end the other's journey, which also cleans up after it", async () => {
  const { report } = await auditThrough((request, forward) =>
    request.body.includes('create_checkout') ? throttle() : forward(),
  );
  expect(report).toMatchObject({ ...INCONCLUSIVE, reached: 'checkout', left_behind: [] });
  expect(passedOver(report, 'mcp')).toEqual(['search', 'product', 'cart']);
  expect(passedOver(report, 'rest')).toContain('ready');
  expect(report.passed.map(({ rule }) => rule)).toContain('idempotent-retry');
});

test('an error that was seen still fails the audit', async () => {
  const { report } = await auditThrough(async (request, forward) => {
    if (request.path === '/mcp') return throttle();
    const reply = await forward();
    return new Response((await reply.text()).replaceAll('"USD"', '"usd"'), reply);
  });
  expect(report).toMatchObject({ verdict: 'fail', note: expect.stringContaining('throttled') });
  expect(report.findings.map(({ rule }) => rule)).toContain('currency-code');
});

test('with no catalog and no item nothing is proven, and JUnit is not green', async () => {
  const { report } = await auditThrough(async (request, forward) => {
    if (!isProfile(request)) return forward();
    const reply = await forward();
    const profile = await reply.json();
    profile.ucp.services['dev.ucp.shopping'].shift();
    for (const name of ['search', 'lookup']) delete profile.ucp.capabilities[`dev.ucp.shopping.catalog.${name}`];
    return Response.json(profile, reply);
  });
  expect(report).toMatchObject({ verdict: 'inconclusive', note: expect.stringContaining('--item-id') });
  expect(DOCUMENTS.junit.write(report, [])).toMatch(/errors="1"[\s\S]*<error type="inconclusive" message="No purchase/);
  for (const format of ['markdown', 'html'] as const)
    expect(DOCUMENTS[format].write(report, [])).toMatch(/inconclusive[\s\S]*No purchase was tried/);
});

describe('an interruption', () => {
  async function statusesAtShop(recording) {
    const headers = { 'ucp-agent': 'profile="https://example.com/p"' };
    const paths = { create_cart: 'carts', create_checkout: 'checkout-sessions' };
    const made = recording.calls.filter(({ tool, payload }) => tool in paths && payload?.id);
    const reads = made.map(({ tool, payload }) => fetch(`${shop.url}/rest/${paths[tool]}/${payload.id}`, { headers }));
    const bodies = await Promise.all(reads.map(async (reply) => (await reply).json()));
    return new Set(bodies.map(({ id, status = 'open' }) => (id ? status : 'canceled')));
  }

  test.each([12, 16, 30, 60])('at request %i leaves nothing open', async (last) => {
    const stop = new AbortController();
    let count = 0;
    const { report, recording, requests } = await auditThrough(
      (_, forward) => {
        if (++count === last) stop.abort();
        return forward();
      },
      {},
      stop.signal,
    );
    expect(report).toMatchObject({ ...INCONCLUSIVE, left_behind: [], note: expect.stringContaining('interrupted') });
    expect(await statusesAtShop(recording)).toEqual(new Set(['canceled']));
    expect(requests.slice(last + 3).filter(({ path, body }) => !/cancel/.test(path + body))).toEqual([]);
  });

  test.each([
    ['comes', (reply) => reply],
    ['never comes', () => undefined],
  ])('while paying names the order, whose reply %s', async (_, answer) => {
    const stop = new AbortController();
    let order: string | undefined;
    const { report } = await auditThrough(
      async (request, forward) => {
        const reply = await forward();
        if (!request.body.includes('complete_checkout')) return reply;
        stop.abort();
        order = (await reply.clone().json()).result.structuredContent.order.id;
        return answer(reply);
      },
      { allow_purchase: true },
      stop.signal,
    );
    expect(report).toMatchObject({ ...INCONCLUSIVE, reached: 'order', left_behind: [{ kind: 'order', id: order }] });
  });
});
