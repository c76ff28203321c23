import { afterAll, describe, expect, test } from 'vitest';
import { meddlingWith, startAuditor, startFront, USUAL_SIZE } from '../../support/audit.ts';
import { startTestStore } from '../../support/test-store.ts';

const auditor = await startAuditor(USUAL_SIZE);
const shop = await startTestStore();
const auditThrough = meddlingWith(shop, auditor);
afterAll(() => Promise.all([auditor.close(), shop.close()]));

describe('manners', () => {
  test('a public store gets 100 requests at most, four at a time', async () => {
    let [running, peak] = [0, 0];
    const front = await startFront(shop, async (request, forward) => {
      request.origin = 'https://shop.example.com';
      peak = Math.max(peak, ++running);
      return forward().finally(() => running--);
    });
    const publicHosts = { 'shop.example.com': front };
    const { report } = await auditor.audit({ domain: 'shop.example.com' }, { publicHosts }).finally(front.close);
    expect(report).toMatchObject({ verdict: 'pass', left_behind: [] });
    expect(front.requests.length).toBeLessThanOrEqual(100);
    expect(peak).toBeGreaterThan(1);
    expect(peak).toBeLessThanOrEqual(4);
  });

  test('redirects count towards the 100 requests, and there is still enough to tidy up', async () => {
    const { report, requests } = await auditThrough(
      (request, forward) =>
        request.url.includes('?') || request.path.includes('well-known')
          ? forward()
          : Response.redirect(`${request.origin}${request.path}?moved`, 307),
      { max_requests: 100 },
    );
    expect(requests.length).toBeLessThanOrEqual(100);
    expect(report).toMatchObject({ findings: [], left_behind: [] });
    expect(report.not_checked.some(({ reason }) => reason.includes('at most 100'))).toBe(true);
  });

  test('a 429 is retried, no sooner than it says', async () => {
    const times: number[] = [];
    const { report } = await auditThrough((request, forward) => {
      const isFirst = request.path === '/rest/carts' && times.push(Date.now()) === 1;
      return isFirst ? new Response(null, { status: 429, headers: { 'retry-after': '1' } }) : forward();
    });
    expect(times[1] - times[0]).toBeGreaterThanOrEqual(990);
    expect(report.findings).toEqual([]);
    expect(report.passed.map(({ rule }) => rule)).toContain('retry-after');
  });

  test('after a long Retry-After that endpoint is sent nothing more, and what is left is not checked', async () => {
    const { report, requests } = await auditThrough((request, forward) =>
      request.body.includes('search_catalog')
        ? new Response(null, { status: 429, headers: { 'retry-after': '3600' } })
        : forward(),
    );
    expect(requests.findLast(({ path }) => path === '/mcp')?.body).toContain('search_catalog');
    expect(report.grade).toBeNull();
    expect(report.not_checked.find(({ rule }) => rule === 'structured-content')).toBeDefined();
  });

  test('an order whose reply is lost is read back, and never sent again', async () => {
    const { report, requests } = await auditThrough(
      async (request, forward) => {
        const reply = await forward();
        return request.body.includes('complete_checkout') ? new Response(null, { status: 502 }) : reply;
      },
      { allow_purchase: true },
    );
    expect(requests.filter(({ path, body }) => /complete/.test(path + body))).toHaveLength(1);
    expect(report).toMatchObject({ reached: 'order', left_behind: [{ kind: 'order' }] });
  });
});
