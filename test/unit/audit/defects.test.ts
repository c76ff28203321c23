import { globSync, readFileSync } from 'node:fs';
import { afterAll, describe, expect, test } from 'vitest';
import { RULES } from '../../../workers/core/audit/rules.ts';
import { defects } from '../../../workers/test-stores/defects/all.ts';
import { startAuditor } from '../../support/audit.ts';
import { startServer } from '../../support/server.ts';
import { startTestStore } from '../../support/test-store.ts';

const auditor = await startAuditor();
afterAll(() => auditor.close());

/** These rules are waived for a local store, so their stores answer to a public name. */
const PUBLIC_ONLY = /https$|public$/;
/** These need `deep`. */
const DEEP_ONLY = /^(catalog-ids|catalog-pages|sequence)$/;
/** This one takes a pasted path, which a test store's name does not have. */
const SUBFOLDER_RULE = 'profile-served-at-root';
/** This one takes a TLS server, which its own test has. */
const TLS_RULE = 'tls-version';
/** This one takes a browser, so the API's tests audit the fault `no-handshake` by it. */
const BROWSER_RULE = 'embedded-handshake';

/** Stands for a proxy that ends TLS, so that the store's own addresses are public and HTTPS. */
function publicFront(origin: string) {
  return startServer(async ({ url, method, headers, body }) => {
    const { host: _, 'content-length': __, ...sent } = headers as Record<string, string>;
    const reply = await fetch(origin + url, { method, headers: sent, body: body || undefined, redirect: 'manual' });
    const passed = new Headers(reply.headers);
    for (const name of ['content-length', 'transfer-encoding']) passed.delete(name);
    if (passed.has('location'))
      passed.set('location', `${passed.get('location')}`.replace(origin, 'http://shop.example.com'));
    const text = (await reply.text()).replaceAll(origin, 'https://shop.example.com');
    return new Response(text || null, { status: reply.status, headers: passed });
  });
}

test('the clean shop raises none of them at a public address', async () => {
  const store = await startTestStore();
  const front = await publicFront(store.url);
  const { report } = await auditor.audit(
    { domain: 'shop.example.com' },
    { publicHosts: { 'shop.example.com': front } },
  );
  await Promise.all([front.close(), store.close()]);
  expect(report.findings).toEqual([]);
  expect(report.passed.filter(({ rule }) => PUBLIC_ONLY.test(rule))).toHaveLength(4);
});

test('every rule has a seeded defect, and a test beside it', () => {
  const tests = globSync('workers/core/rules/**/*.test.ts').map((file) => readFileSync(file, 'utf8'));
  const tested = new Set(tests.join('').match(/(?<=^ {2}'?)[\w-]+(?='?:)/gm));
  expect(defects.filter((defect) => !tested.has(defect.expect))).toEqual([]);
  expect([...defects.map((defect) => defect.expect), SUBFOLDER_RULE, TLS_RULE, BROWSER_RULE].sort()).toEqual(
    RULES.map(({ id }) => id).sort(),
  );
  expect(RULES.length).toBeGreaterThanOrEqual(60);
});

describe('a sample over HTTP', () => {
  const sample = defects.filter(
    ({ expect: rule }, index) => (index % 10 === 0 && !DEEP_ONLY.test(rule)) || PUBLIC_ONLY.test(rule),
  );

  test.each(sample)('$expect catches: $title', async ({ id, expect: rule, store: name = 'flower-shop' }) => {
    const store = await startTestStore({ name, fault: id });
    const front = PUBLIC_ONLY.test(rule) && (await publicFront(store.url));
    const publicHosts = front ? { 'shop.example.com': front } : {};
    const domain = front ? 'shop.example.com' : store.url;
    // The golden test audits each defect whole, but never at a public address.
    const scope = front ? {} : { sandbox: true, only_rules: [rule] };
    const { report, recording } = await auditor
      .audit({ domain, allow_purchase: true, discount_codes: ['WELCOME10'], ...scope }, { publicHosts })
      .finally(store.close);
    if (front) await front.close();
    const finding = report.findings.find((each) => each.rule === rule);

    expect(report.findings.map((each) => each.rule)).toContain(rule);
    expect(finding).toMatchObject({
      path: expect.stringMatching(/^\$/),
      spec: expect.stringContaining('https://ucp.dev/'),
    });
    expect(recording.exchanges.map((exchange) => exchange.id)).toContain(finding?.exchange_id);
    expect(report.findings.filter((each) => each.rule === rule)).toHaveLength(1);
    if (!front) return;
    expect(report.findings.length, 'one defect must not set off a heap of findings').toBeLessThanOrEqual(2);
    expect(store.requests.length).toBeLessThanOrEqual(100);
  });

  test(`${SUBFOLDER_RULE} catches: the shop is in a subfolder`, async () => {
    const store = await startTestStore();
    const front = await startServer(({ path }) =>
      path === '/shop/.well-known/ucp' ? fetch(`${store.url}/.well-known/ucp`) : new Response(null, { status: 404 }),
    );
    const { report } = await auditor.audit({ domain: `${front.origin}/shop` });
    await Promise.all([front.close(), store.close()]);
    expect(report.findings.map(({ rule }) => rule)).toEqual([SUBFOLDER_RULE]);
  });
});
