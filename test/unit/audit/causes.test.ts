import { afterAll, describe, expect, test } from 'vitest';
import { audit } from '../../../workers/core/audit/audit.ts';
import { judge } from '../../../workers/core/audit/judge.ts';
import { fixFirst, headline } from '../../../workers/core/reporters/summary.ts';
import { meddlingWith, startAuditor, startFront, USUAL_SIZE, WHOLE } from '../../support/audit.ts';
import { testContext } from '../../support/environment.ts';
import { startTestStore } from '../../support/test-store.ts';

const [auditor, shop] = await Promise.all([startAuditor(USUAL_SIZE), startTestStore()]);
const auditThrough = meddlingWith(shop, auditor);
afterAll(() => Promise.all([auditor.close(), shop.close()]));

const inProcess = async (fault: string, size = USUAL_SIZE) =>
  (await audit({ domain: `${fault}flower-shop.local`, ...size }, testContext())).report;
const rulesOf = ({ findings }) => findings.map(({ rule }) => rule);
const errorsOf = ({ findings }) => findings.filter(({ severity }) => severity === 'error');
const isProfile = ({ path }) => path === '/.well-known/ucp';
const isRest = ({ path }) => /\/(catalog|carts|checkout-sessions|orders)\b/.test(path);

async function changed(reply: Response, change: (body) => unknown) {
  const body = await reply.json();
  return Response.json(change(body) ?? body, { status: reply.status, headers: reply.headers });
}

describe('the grade goes by harm', () => {
  test.each([
    ['', 'A', 'An agent can buy here (the audit placed an order)'],
    ['rule-output-schema.', 'A', 'An agent can buy here (the audit placed an order)'],
    ['rule-reply-schema.', 'B', 'An agent can buy here, but there are errors to fix (the audit placed an order)'],
    ['rule-update-method.', 'C', 'An agent can buy here, but not on every path (the audit placed an order)'],
    [
      'rule-profile-private-keys.',
      'D',
      'An agent can buy here, but personal data is at risk (the audit placed an order)',
    ],
    ['rule-journey.', 'F', 'An agent gets stuck at: Ready to pay'],
  ])('%sflower-shop.local gets %s', async (fault, grade, words) => {
    const report = await inProcess(fault);
    expect([report.grade, headline(report)]).toEqual([grade, words]);
    const [least, most] = { A: [0.9, 1], B: [0.8, 0.89], C: [0.7, 0.79], D: [0.6, 0.69], F: [0, 0.59] }[grade];
    expect(report.score).toBeGreaterThanOrEqual(least);
    expect(report.score).toBeLessThanOrEqual(most);
  });

  test('tool schemas count', async () => {
    expect(await inProcess('vague-tools.')).toMatchObject({ verdict: 'fail', grade: 'B' });
  });
});

describe('one fault is one finding', () => {
  test('with the rules that fail because of it', async () => {
    const report = await inProcess('variant-mismatch.');
    expect(errorsOf(report)).toMatchObject([{ rule: 'catalog-item', impact: 'blocks' }]);
    expect(report.findings[0].consequences).toContain('journey');
    expect(report.passed.map(({ rule }) => rule)).not.toContain('journey');
    expect(report.grade).toBe('F');
    expect(report.not_checked).toContainEqual(
      expect.objectContaining({ rule: 'webhook-sent', reason: 'The journey opened no checkout.' }),
    );
  });

  test.each(['reply-wrapped', 'update-method', 'flat-arguments', 'optional-members'])(
    'the audit goes on past %s, and fails the store for it',
    async (rule) => {
      const report = await inProcess(`rule-${rule}.`);
      expect(rulesOf(report)).toEqual([rule]);
      expect(report).toMatchObject({ verdict: 'fail', reached: 'order' });
      expect(report.passed.map((each) => each.rule)).toContain('totals-sum');
    },
  );

  test('but the same member missing in two operations is two', async () => {
    const { report } = await auditThrough(async (request, forward) =>
      /checkout-sessions|carts\/.*cancel/.test(request.path)
        ? changed(await forward(), (body) => void delete body.currency)
        : forward(),
    );
    const found = report.findings.filter(({ path }) => path === '$.currency');
    expect(found.map(({ message }) => /to (\w+)/.exec(message)?.[1])).toEqual(['create_checkout', 'cancel_cart']);
  });

  test('nulls in a profile', async () => {
    const { report } = await auditThrough(async (request, forward) =>
      isProfile(request)
        ? changed(await forward(), (profile) => {
            profile.ucp.capabilities['dev.ucp.shopping.checkout'][0].extends = null;
            profile.ucp.capabilities['dev.ucp.shopping.cart'][0].spec = null;
          })
        : forward(),
    );
    expect(errorsOf(report)).toMatchObject([{ rule: 'profile-schema', message: expect.stringContaining('has null') }]);
  });
});

describe('the audit keeps going', () => {
  test('past a profile with no `ucp` object', async () => {
    const { report } = await auditThrough(async (request, forward) =>
      isProfile(request) ? changed(await forward(), ({ ucp, ...others }) => ({ ...ucp, ...others })) : forward(),
    );
    expect(rulesOf(report)).toEqual(['profile-ucp-object']);
    expect(report).toMatchObject({ grade: 'F', reached: 'checkout' });
    expect(headline(report)).toMatch(/^An agent cannot buy here \(the audit went on regardless, and reached payment/);
  });

  test.each(['', '/.well-known/ucp.json'])('past a profile at /.well-known/ucp.json, typed as "%s"', async (typed) => {
    const front = await startFront(shop, async (request, forward) => {
      if (isProfile(request)) return new Response(null, { status: 404 });
      if (request.path !== '/.well-known/ucp.json') return forward();
      return fetch(`${shop.url}/.well-known/ucp`);
    });
    const { report } = await auditor.audit({ domain: front.origin + typed }).finally(front.close);
    expect(fixFirst(report)).toBe('The profile is at /.well-known/ucp.json, but it belongs at /.well-known/ucp.');
    expect(report).toMatchObject({ grade: 'F', reached: 'checkout' });
  });

  test('to the checkout, where one transport has no catalog and no cart', async () => {
    const { report } = await auditThrough((request, forward) =>
      isRest(request) && /catalog|carts/.test(request.path) ? new Response('Not Found', { status: 404 }) : forward(),
    );
    const overRest = report.journey.filter(({ transport }) => transport === 'rest');
    expect(Object.fromEntries(overRest.map(({ step, status }) => [step, status]))).toMatchObject({
      search: 'fail',
      cart: 'fail',
      checkout: 'pass',
      ready: 'pass',
    });
    expect(report.grade).toBe('C');
  });

  test('with the probes that need no checkout, when every create crashes', async () => {
    const { report } = await auditThrough((request, forward) =>
      /checkout-sessions$/.test(request.path) || request.body.includes('"create_checkout"')
        ? new Response('Internal Server Error', { status: 500 })
        : forward(),
    );
    expect(report.findings[0]).toMatchObject({ rule: 'no-crash', impact: 'blocks', consequences: ['journey'] });
    expect(report.passed.map(({ rule }) => rule)).toEqual(expect.arrayContaining(['lookup-ids', 'agent-malformed']));
  });
});

describe('what is audited', () => {
  test.each([
    [{ domain: shop.url, ucp_version: '2026-04-08' }],
    [{ domain: `${shop.url}/.well-known/ucp/2026-04-08` }],
  ])('an older version: %j', async (input) => {
    expect((await auditor.audit(input)).report).toMatchObject({ version: '2026-04-08', findings: [] });
  });

  test('a version that is not offered is refused, with those that are', async () => {
    await expect(auditor.audit({ domain: shop.url, ucp_version: '2020-01-01' })).rejects.toThrow(
      /It offers .*2026-04-08/,
    );
  });

  test("a mistyped item is not the store's fault", async () => {
    const { report } = await auditor.audit({ domain: shop.url, item_id: 'typo' });
    expect(report).toMatchObject({ verdict: 'inconclusive', findings: [{ rule: 'item-found', severity: 'warning' }] });
    expect(report.note).toContain('typo');
  });
});

describe('reproducing a finding', () => {
  test('--only gives the same finding from fewer requests', async () => {
    const whole = await inProcess('rule-no-crash.', WHOLE);
    const [{ rule, reproduce }] = whole.findings;
    expect(reproduce).toBe('cartwright audit rule-no-crash.flower-shop.local --only no-crash');
    const alone = (await audit({ domain: 'rule-no-crash.flower-shop.local', only_rules: [rule] }, testContext()))
      .report;
    expect(alone.findings).toMatchObject([
      { rule, message: expect.stringMatching(/^get_checkout \(the unknown-id probe\) failed/) },
    ]);
    expect(alone.requests).toBeLessThan(whole.requests);
  });

  test('--only does not pass for a rule that it could not check', async () => {
    const only = async (...only_rules: string[]) => (await auditor.audit({ domain: shop.url, only_rules })).report;
    expect(await only('totals-sum')).toMatchObject({ verdict: 'pass', note: null });
    expect(await only('totals-sum', 'completed-order')).toMatchObject({
      verdict: 'inconclusive',
      grade: null,
      passed: [{ rule: 'totals-sum' }],
      note: expect.stringMatching(/^The rule completed-order was not checked\. .*--allow-purchase/),
    });
  });

  test('the command quotes what was typed, holds no secret, and orders only where the finding needs it', async () => {
    const store = await startTestStore({ fault: 'rule-output-schema' });
    const input = {
      query: "rose'; rm",
      allow_purchase: true,
      payment: { token: 'tok_visa' },
      only_rules: ['output-schema', 'journey'],
    };
    const { recording } = await auditor.audit({ domain: store.url, ...WHOLE, ...input }).finally(store.close);
    expect(judge(recording).findings[0].reproduce).toBe(
      `cartwright audit ${store.url} '--query=rose'\\''; rm' --only output-schema`,
    );
  });
});
