import { describe, expect, test } from 'vitest';
import { resultsLines } from '../../../cli/output/results.ts';
import { printable, printableJson } from '../../../cli/output/style.ts';
import { readStoreList } from '../../../cli/store-list.ts';
import { audit } from '../../../workers/core/audit/audit.ts';
import { replay } from '../../../workers/core/audit/replay/replay.ts';
import { DOCUMENTS } from '../../../workers/core/reporters/documents.ts';
import { startFront } from '../../support/audit.ts';
import { testContext } from '../../support/environment.ts';
import { startTestStore } from '../../support/test-store.ts';

describe("a store's text", () => {
  const planted = 'x\n::add-mask::a\r\n  ::stop-commands::b %0A::error file=a::c ##[group]d <script>[e](f)';
  const result = {
    id: 'a',
    name: planted,
    status: 'fail',
    message: planted,
    details: [planted],
    place: { file: 'a,b:c.yaml', line: 3 },
  };
  const results = { title: planted, verdict: 'fail', summary: planted, results: [result] };

  test('stays inside its annotation', () => {
    const [annotation, summary, ...rest] = DOCUMENTS.github.list(results).split('\n');
    expect(annotation).toMatch(/^::error file=a%2Cb%3Ac\.yaml,line=3,title=[^:,]+::x%0A/);
    expect(annotation).toContain('%250A');
    expect([summary.includes('::add-mask'), rest]).toEqual([false, ['']]);
  });

  test('becomes no workflow command in any format', () => {
    const written = [...Object.values(DOCUMENTS).map(({ list }) => list(results)), resultsLines(results).join('\n')];
    for (const text of written) expect(text).not.toMatch(/(?<!\S)::(add-mask|stop-commands|error file=a:)|##\[/);
    expect(printableJson(planted)).not.toContain('##[');
    expect(JSON.parse(printableJson(planted))).toBe(planted);
    expect(printable('http://[::1]:80 ::1 Cart::total()')).toBe('http://[::1]:80 ::1 Cart::total()');
  });

  test('becomes no markup', () => {
    for (const format of ['html', 'junit', 'markdown'])
      expect(DOCUMENTS[format].list(results)).not.toContain('<script>');
    expect(JSON.parse(DOCUMENTS.sarif.list(results)).runs[0].results).toMatchObject([
      {
        level: 'error',
        message: { text: expect.stringContaining('\\[e\\](f)') },
        locations: [{ physicalLocation: { region: { startLine: 3 } } }],
      },
    ]);
  });
});

describe('a list of stores', () => {
  test.each([
    'a.example\nlocalhost:3000',
    '# Ours\r\n\r\n a.example \r\nlocalhost:3000\r\nA.EXAMPLE\r\n',
    'Stores to audit\ra.example\rlocalhost:3000',
    'Q3 stores,,\n,,\nName,Contact,DOMAIN\n"Flowers, Inc.",bo@b.example,a.example\n,,\nDev,,localhost:3000\n',
    'sep=;\nShop;Preis;URL\nAmazing.com;1,50;a.example\nDev;2.5;localhost:3000',
    'Store\tNote\na.example\tlive\nlocalhost:3000\tours',
  ])('is read from %j', (text) => {
    expect(readStoreList(text, 'stores.csv')).toEqual(['a.example', 'localhost:3000']);
  });

  test.each([
    ['a.example,b.example\nc.example,d.example', 'several columns'],
    ['a.example\n\nnot a store', 'stores.csv:3: "not a store" is not'],
    ['Name\nFlowers', 'names no store'],
  ])('is refused as %j', (text, message) => {
    expect(() => readStoreList(text, 'stores.csv')).toThrow(message);
  });
});

describe('a replay', async () => {
  const { recording } = await audit(
    { domain: 'flower-shop.local', only_rules: ['totals-sum'], never_order: true },
    testContext(),
  );

  async function replayWith(change: (name: string, value) => unknown, ignore?: string[]) {
    const shop = await startTestStore();
    const front = await startFront(shop, async (request, forward) => {
      const reply = await forward();
      const text = await reply.text();
      const isCall = /checkout/.test(request.path) || /"name":"\w+_checkout"/.test(request.body);
      return new Response(isCall ? JSON.stringify(JSON.parse(text, change)) : text || null, reply);
    });
    return replay(recording, { domain: front.origin, ignore }, testContext()).finally(() =>
      Promise.all([front.close(), shop.close()]),
    );
  }
  const dearerTax = (name, value) =>
    name === 'totals' && value.some(({ type }) => type === 'tax')
      ? value.map((total) => ({ ...total, amount: total.amount + (/^(tax|total)$/.test(total.type) ? 7 : 0) }))
      : value;

  test('shows one change of tax as one cause, unless it is ignored', async () => {
    const { causes, steps } = await replayWith(dearerTax);
    expect(steps.filter(({ status }) => status === 'changed').length).toBeGreaterThan(3);
    expect(causes).toMatchObject([
      { summary: expect.stringMatching(/^\$\.totals\[tax\]\.amount: \d+ → \d+, in \d+ steps$/) },
    ]);
    expect(await replayWith(dearerTax, ['$.totals[?@.type == "tax" || @.type == "total"]'])).toMatchObject({
      ok: true,
      causes: [],
    });
  });

  test('shows a new version as one cause, apart from a change of tax', async () => {
    const { causes } = await replayWith((name, value) =>
      name === 'version' ? '2026-09-24' : name === 'links' ? [] : dearerTax(name, value),
    );
    expect(causes.map(({ summary }) => summary.split(':')[0])).toEqual(['The UCP version', '$.totals[tax].amount']);
  });
});
