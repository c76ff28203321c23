import { afterAll, expect, test } from 'vitest';
import { audit } from '../../../workers/core/audit/audit.ts';
import { baselineAfterAudit } from '../../../workers/core/audit/baseline.ts';
import { junitReport } from '../../../workers/core/reporters/junit.ts';
import { meddlingWith, startAuditor } from '../../support/audit.ts';
import { testContext } from '../../support/environment.ts';
import { startTestStore } from '../../support/test-store.ts';

const [auditor, shop] = await Promise.all([startAuditor(), startTestStore()]);
const auditThrough = meddlingWith(shop, auditor);
afterAll(() => Promise.all([auditor.close(), shop.close()]));

/** Each audit goes through a new front, and so meets a new port and new ids. */
async function auditWith(change: (body) => unknown, baseline?) {
  const meddle = async (request, forward) => {
    const reply = await forward();
    if (!/checkout-sessions|carts/.test(request.path)) return reply;
    const body = await reply.json();
    change(body);
    return Response.json(body, reply);
  };
  return (await auditThrough(meddle, { baseline, only_rules: ['reply-schema', 'minor-units'] })).report;
}

const noLinks = (body) => body.status && delete body.links;
const first = await auditWith(noLinks);
const baseline = baselineAfterAudit([], first).map((entry) => ({ ...entry, message: 'Worded otherwise.' }));

test('a known finding is shown, keeps its fingerprint, and fails nothing', async () => {
  const report = await auditWith(noLinks, baseline);
  expect([first.verdict, report.verdict, report.grade]).toEqual(['fail', 'pass', first.grade]);
  expect(report.findings).toMatchObject([{ known: true, fingerprint: first.findings[0].fingerprint }]);
  expect(junitReport(report, [])).toMatch(/failures="0"[\s\S]*known error/);
});

test('another fault of the same rule fails', async () => {
  const report = await auditWith((body) => noLinks(body) && delete body.currency, baseline);
  expect(report.verdict).toBe('fail');
  expect(report.findings.filter(({ known }) => !known).map(({ path }) => path)).toEqual(['$.currency']);
});

test('so does a known fault in a new place, though it is one finding', async () => {
  const inDollars = (body) => body.line_items?.map(({ item }) => Object.assign(item, { price: item.price + 0.5 }));
  const inCarts = await auditWith((body) => !body.status && inDollars(body));
  const everywhere = await auditWith(inDollars, inCarts.findings);
  expect(everywhere.findings).toMatchObject([
    { rule: 'minor-units', known: false, message: expect.stringContaining('_checkout') },
  ]);
  expect((await auditWith((body) => !body.status && inDollars(body), everywhere.findings)).verdict).toBe('pass');
});

test('a fixed one is named, and leaves the baseline; one that was not checked does neither', async () => {
  const unchecked = { rule: 'page-next', fingerprint: 'abcd1234' };
  const report = await auditWith(() => {}, [...baseline, unchecked]);
  expect(report).toMatchObject({ verdict: 'pass', fixed: baseline });
  expect(baselineAfterAudit([...baseline, unchecked], report)).toEqual([unchecked]);
});

test('upgrade_to lists only what would newly break', async () => {
  const input = {
    domain: 'rule-reply-schema.flower-shop.local',
    ucp_version: '2026-04-08',
    never_order: true,
    only_rules: ['reply-schema'],
  };
  expect((await audit(input, testContext())).report.findings).toMatchObject([{ path: '$.links' }]);
  const { report } = await audit({ ...input, upgrade_to: '2026-08-25' }, testContext());
  expect(report.findings.filter(({ path }) => path.endsWith('options[0].description'))).toHaveLength(1);
  expect(report.findings.map(({ path }) => path)).not.toContain('$.links');
  await expect(audit({ ...input, upgrade_to: '2026-01-11' }, testContext())).rejects.toThrow('Name a later version');
});
