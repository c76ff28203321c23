import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { judge } from '../../workers/core/audit/judge.ts';
import { emptyRecording, type RecordedCall, type Recording } from '../../workers/core/scenarios/recording.ts';
import { operationFor } from '../../workers/core/ucp/operations.ts';
import { payloadOf } from '../../workers/core/ucp/payload.ts';
import { entriesOf } from '../../workers/core/ucp/profile/read.ts';
import type { Version } from '../../workers/core/ucp/versions.ts';
import { kindOfTool, replyErrors, SHARED } from '../support/oracle.ts';
import { specReplies } from '../support/spec-examples.ts';

const TOOLS = {
  checkout: 'get_checkout',
  cart: 'get_cart',
  order: 'get_order',
  booking: 'get_booking_session',
  search: 'search_catalog',
  lookup: 'lookup_catalog',
  product: 'get_product',
  error: 'get_checkout',
};

/** Judges one reply, as if from a store that has just the capabilities that it lists. */
// biome-ignore lint/suspicious/noExplicitAny: test data
function findingsOn(version: Version, tool: string, payload: any, tools: Record<string, unknown>[] = []) {
  const capabilities = entriesOf(payload?.ucp?.capabilities, []).map(({ name }) => ({
    name,
    version,
    kind: 'spec' as const,
    status: 'active' as const,
    reason: '',
  }));
  const call: RecordedCall = {
    scenario: 'journey',
    step: 'checkout',
    transport: 'mcp',
    tool,
    arguments: {},
    failure: null,
    payload,
    exchange_id: null,
  };
  const recording: Recording = {
    ...emptyRecording('example.com', '2020-01-01T00:00:00Z'),
    store: { version, local: false, transports: ['mcp'], capabilities },
    tool_list: tools.length > 0 ? { tools, failure: null, exchange_id: null } : null,
    calls: [call],
  };
  return judge(recording).findings.filter(({ severity }) => severity !== 'info');
}

test("the specification's own replies raise no false alarm", () => {
  const alarms = specReplies().flatMap(({ name, version, operation, transport, kind, payload }) => {
    // What some examples really do lack: a SHOULD, the envelope of an excerpt, or a fit with an extension's schema.
    const isTrue: Record<string, boolean> = {
      'continue-url-open': payload.continue_url === undefined,
      envelope: transport === 'payload' && payload.ucp.capabilities === undefined,
      'reply-schema': replyErrors(version, kind, payload).length > 0,
    };
    return findingsOn(version, operationFor(operation) ? operation : TOOLS[kind], payload)
      .filter(({ rule }) => !isTrue[rule])
      .map(({ rule, message }) => `${name}: ${rule}: ${message}`);
  });
  expect(alarms).toEqual([]);
});

const corpus = (path: string) => JSON.parse(readFileSync(join(SHARED, 'corpus', path), 'utf8'));

test.each([
  ['shopify-mcp-search-catalog', 'search_catalog', []],
  ['shopify-mcp-create-checkout-incomplete', 'create_checkout', []],
  ['shopify-mcp-create-checkout-escalation', 'create_checkout', ['reply-schema']],
])('the recorded reply %s', (name, tool, rules) => {
  const payload = payloadOf(corpus(`responses/${name}.json`).result) as { ucp: { version: Version } };
  expect(findingsOn(payload.ucp.version, tool, payload).map(({ rule }) => rule)).toEqual(rules);
  expect(replyErrors(payload.ucp.version, kindOfTool(tool), payload).length > 0).toBe(rules.length > 0);
});

test('decimal money from a real plugin is one finding, however many amounts there are', () => {
  const findings = findingsOn(
    '2026-01-23',
    'create_checkout',
    corpus('responses/woocommerce-rest-checkout-decimal-money.json'),
  );
  expect(findings.filter(({ rule }) => rule === 'minor-units')).toHaveLength(1);
});

test.each(['shopify-ucp-mcp', 'shopify-storefront-mcp', 'shopify-storefront-mcp-2025', 'shopify-customer-account-mcp'])(
  'the ordinary guidance in %s is not taken for planted instructions',
  (name) => {
    const list = corpus(`tool-lists/${name}.json`);
    const tools = list.result?.tools ?? list.tools ?? list;
    expect(tools.length).toBeGreaterThan(0);
    expect(
      findingsOn('2026-08-25', 'get_checkout', null, tools).filter(({ rule }) => rule.startsWith('planted')),
    ).toEqual([]);
  },
);
