import { expect, test } from 'vitest';
import { auditLines } from '../../../cli/output/audit.ts';
import type { AuditReport } from '../../../workers/contract/audits.ts';
import { audit } from '../../../workers/core/audit/audit.ts';
import { DOCUMENTS } from '../../../workers/core/reporters/documents.ts';
import { evidenceFor, fitExchanges } from '../../../workers/core/reporters/evidence.ts';
import { headline } from '../../../workers/core/reporters/summary.ts';
import { testContext } from '../../support/environment.ts';

const { report, recording } = await audit({ domain: 'variant-mismatch.flower-shop.local' }, testContext());
const evidence = evidenceFor(report, recording.exchanges);

const HOSTILE =
  '<img src=x> "]]> `<b>` ![a](https://evil.example) @someone |\n# Title \u001b[2J\u0000\u202e\ud800 &amp;';

/** The report with hostile text wherever a store can put some. */
const hostile: AuditReport = {
  ...report,
  note: HOSTILE,
  journey: report.journey.map((step) => ({ ...step, detail: HOSTILE })),
  findings: report.findings.map((finding) => ({ ...finding, message: HOSTILE, path: HOSTILE, fix: HOSTILE })),
  not_checked: report.not_checked.map((rule) => ({ ...rule, reason: HOSTILE })),
  cost: {
    ...report.cost,
    tools: [{ name: HOSTILE, calls: 1, tokens: 1, heaviest_fields: [{ path: HOSTILE, tokens: 1 }] }],
  },
  left_behind: [{ kind: 'cart', id: HOSTILE }],
};
const hostileEvidence = evidence.map((exchange) => ({
  ...exchange,
  request: { ...exchange.request, url: HOSTILE, body: HOSTILE },
  response: { status: 200, headers: { 'x-note': HOSTILE }, body: HOSTILE, truncated: false },
}));

const writers = {
  text: (...given: Parameters<typeof DOCUMENTS.html.write>) => auditLines(...given, true).join('\n'),
  junit: DOCUMENTS.junit.write,
  markdown: DOCUMENTS.markdown.write,
  html: DOCUMENTS.html.write,
};

test.each(Object.entries(writers))(
  '%s has each finding, and none of the markup or control characters of a store',
  (name, write) => {
    const plain = write(report, evidence);
    for (const part of report.findings.flatMap(({ rule, spec }) => [rule, spec])) expect(plain).toContain(part);
    const written = write(hostile, hostileEvidence);
    for (const unsafe of ['\u001b[2J', '\u0000', '\u202e']) expect(written).not.toContain(unsafe);
    if (name !== 'text') expect(written).not.toMatch(/<img|<b>`|\]\]>|\ud800/);
  },
);

test('Markdown gains no link, mention, heading or table cell from a store', () => {
  const written = writers.markdown(hostile, hostileEvidence);
  expect(written).not.toMatch(/(?<!\\)\[a\]|https:\/\/evil|@someone|^# Title/m);
  const rows = written.split('\n').filter((line) => line.startsWith('|'));
  expect(new Set(rows.map((row) => row.split(/(?<!\\)\|/).length))).toEqual(new Set([6]));
});

test('JUnit fails one case for each rule with an error, and skips what was not checked', () => {
  const written = writers.junit(report, evidence);
  const count = (tag: string) => written.split(`<${tag} `).length - 1;
  const errors = new Set(report.findings.filter(({ severity }) => severity === 'error').map(({ rule }) => rule));
  expect(count('failure')).toBe(errors.size);
  expect(count('skipped')).toBeGreaterThanOrEqual(report.not_checked.length);
  expect(written).toContain(
    `tests="${count('testcase')}" failures="${errors.size}" errors="0" skipped="${count('skipped')}"`,
  );
});

test('the headline says where an agent is stuck', () => {
  expect(headline(report)).toBe('An agent gets stuck at: Cart');
  expect(headline({ verdict: 'pass', journey: [] })).toBe('The audit could not try a purchase');
});

test('every finding has its exchange, and only the longest bodies are cut to fit', () => {
  expect(evidence.map(({ id }) => id)).toEqual(
    expect.arrayContaining(report.findings.map(({ exchange_id }) => exchange_id)),
  );
  const sized = (length: number) => ({
    ...hostileEvidence[0],
    request: { method: 'POST', url: '', headers: {}, body: 'x'.repeat(length) },
    response: null,
  });
  const fitted = (budget: number) =>
    fitExchanges([10, 500, 900].map(sized), budget).map(({ request }) => request.body?.length);
  expect(fitted(1410)).toEqual([10, 500, 900]);
  expect(fitted(610)).toEqual([10, 300, 300]);
});
