import { afterAll, describe, expect, test } from 'vitest';
import { judge } from '../../../workers/core/audit/judge.ts';
import { nearMiss } from '../../../workers/core/near-miss.ts';
import { startAuditor } from '../../support/audit.ts';
import { type SeenRequest, startServer } from '../../support/server.ts';

// A store as it is first written. Each report has to be enough to mend it by, without the specification.

const auditor = await startAuditor();
afterAll(() => auditor.close());

const version = '2026-04-08';
const NAMES = ['catalog.search', 'catalog.lookup', 'checkout'];
const variant = { id: 'mug-blue', title: 'Blue', price: { amount: 12.5, currency: 'USD' } };
const product = { id: 'mug', title: 'Mug', description: 'A mug', priceRange: {}, variants: [variant] };
const noSuchItem = {
  ucp: { version, status: 'error' },
  messages: [{ type: 'error', code: 'not_found', content: 'No such item', severity: 'unrecoverable' }],
};

async function auditDraft({ checkout = (_: SeenRequest): unknown => noSuchItem, names = NAMES, ucp = {} } = {}) {
  const server = await startServer((request) => {
    const { path, origin } = request;
    if (path.endsWith('/catalog/product')) return { product };
    if (path.includes('/catalog/')) return { products: [product] };
    if (path.includes('/checkout-sessions')) return checkout(request);
    const services = { 'dev.ucp.shopping': [{ version, transport: 'rest', endpoint: `${origin}/ucp` }] };
    const capabilities = Object.fromEntries(names.map((name) => [`dev.ucp.shopping.${name}`, [{ version }]]));
    return { ucp: { version, services, capabilities, payment_handlers: {}, ...ucp } };
  });
  const { report, recording } = await auditor.audit({ domain: server.origin }).finally(server.close);
  return { report, recording, of: (rule: string) => report.findings.filter((finding) => finding.rule === rule) };
}

const draft = await auditDraft();

describe('a reply that misses the schema', () => {
  test('is shown the form of each member, and the name that it may have misspelt', () => {
    expect(draft.of('reply-schema').map(({ message, fix }) => [message, fix])).toEqual([
      [expect.stringContaining('description must be an object'), 'Send it in the form `{"plain": "…"}`.'],
      [
        'In the reply to search_catalog, $.products[0].price_range is missing, though "priceRange" is there.',
        'Send it in the form `{"min": {"amount": 0, "currency": "…"}, "max": {"amount": 0, "currency": "…"}}`.',
      ],
      [expect.stringContaining('variants[0].description is missing'), 'Send it in the form `{"plain": "…"}`.'],
    ]);
    expect(draft.of('lookup-inputs')[0]?.fix).toContain('`[{"id": "…"}]`');
  });

  test('is shown an envelope to copy', () => {
    const example = /For this reply: `(.*)`/.exec(draft.of('envelope')[0]?.fix ?? '')?.[1] ?? '';
    expect(JSON.parse(example)).toEqual({
      version,
      capabilities: { 'dev.ucp.shopping.catalog.search': [{ version }] },
    });
  });

  test('has its decimal prices reported once', () => {
    const aboutPrices = draft.report.findings.filter(({ message }) => message.includes('12.5'));
    expect(aboutPrices.map(({ rule }) => rule)).toEqual(['minor-units']);
  });
});

test("a checkout that does not know the catalog's variant is told which id, and why", () => {
  expect(draft.of('catalog-item')).toMatchObject([
    { message: expect.stringContaining('does not know "mug-blue"'), fix: expect.stringContaining('variants[].id') },
  ]);
});

test.each([
  [undefined, 'gives no continue_url'],
  ['/pay/1', '"/pay/1", is not absolute'],
])('an escalation with the continue_url %s is no way to buy', async (continue_url, words) => {
  const { report } = await auditDraft({ checkout: () => ({ id: '1', status: 'requires_escalation', continue_url }) });
  expect(report.journey.slice(4, 7)).toMatchObject([
    { step: 'details', detail: 'This store has no such step.' },
    { step: 'shipping', detail: 'This store has no such step.' },
    { step: 'ready', status: 'fail', detail: expect.stringContaining(words) },
  ]);
});

test("crashes are all named in one finding, with the exception from the framework's page", async () => {
  const page = '<html><title>Error</title><pre>TypeError: Cannot read &#39;title&#39;<br> at open (shop.js:9)</pre>';
  const { of } = await auditDraft({
    checkout: ({ method, body }) =>
      method === 'POST' && body.includes('mug-blue')
        ? { id: '1', status: 'ready_for_complete' }
        : new Response(page, { status: 500 }),
  });
  expect(of('no-crash')).toHaveLength(1);
  for (const words of ["“TypeError: Cannot read 'title'”", 'unknown-item', 'unknown-id'])
    expect(of('no-crash')[0]?.message).toContain(words);
});

describe('a profile', () => {
  test('is given the links that it lacks', () => {
    expect(draft.of('profile-capability-links')[0]?.fix).toContain(
      '"schema": "https://ucp.dev/2026-04-08/schemas/shopping/catalog_search.json"',
    );
  });

  test('is told what a mistyped capability should be', async () => {
    const { of } = await auditDraft({ names: ['catalog.search', 'chekout'] });
    expect(of('profile-capability-known')[0]?.message).toContain('Did you mean dev.ucp.shopping.checkout?');
  });

  test('with a version that is no date is judged by the release that its capabilities name', async () => {
    const { report, of } = await auditDraft({ ucp: { version: '1.0' } });
    expect(report.version).toBe(version);
    expect([of('profile-version-format').length, of('profile-same-release').length]).toEqual([1, 0]);
  });
});

test('a mistyped rule is matched to the one that was meant', () => {
  expect(() => judge(draft.recording, { disabled_rules: ['agent-malformd'] })).toThrow('Did you mean agent-malformed?');
});

test.each([
  ['line_items', 'lineItems', true],
  ['services', 'service', true],
  ['currency', 'curerncy', true],
  ['totals', 'totols', true],
  ['min', 'mid', false],
  ['status', 'stays', false],
])('%s is a near miss of %s: %s', (name, candidate, isNear) => {
  expect(nearMiss(name, [name, candidate])).toBe(isNear ? candidate : undefined);
});
