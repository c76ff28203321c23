import { expect, onTestFinished, test } from 'vitest';
import { testRules } from '../../../../test/support/rule-tester.ts';
import { CHECKOUT, startScriptedStore } from '../../../../test/support/scripted-store.ts';
import { audit } from '../../audit/audit.ts';
import { MADE_UP_ID } from '../../scenarios/scenario.ts';

testRules({
  'business-outcome': 'get_checkout answers an unknown id with JSON-RPC error -32602, not a result with messages.',
  'unknown-item': 'create_checkout took a made-up id, with no message about it.',
  'unknown-id': 'get_checkout answered a made-up id with no error.',
  'zero-quantity': 'create_checkout took a quantity of 0, with no message about it.',
  'error-shape': 'The 422 for create_checkout has {detail} in place of {code, content}.',
  'error-internals': 'The error for create_checkout shows a stack trace.',
  'malformed-json': 'Malformed JSON got HTTP 500.',
  'required-member': 'create_checkout took a line with no item, with no message about it.',
});

test.each([
  ['The checkout has ended', []],
  ['Not enough stock', ['business-outcome']],
])('a 409 that says "%s" breaks %j', async (content, broken) => {
  const store = await startScriptedStore();
  onTestFinished(store.close);
  const { requestContext } = store.play({
    transports: ['rest'],
    rest: ({ method, body }) =>
      method === 'POST' && body.includes(MADE_UP_ID)
        ? Response.json({ code: 'conflict', content }, { status: 409 })
        : CHECKOUT,
  });
  const { report } = await audit(
    { domain: store.origin, item_id: 'rose', only_rules: ['business-outcome'] },
    requestContext,
  );
  expect(store.rest().some(({ body }) => body.includes(MADE_UP_ID))).toBe(true);
  expect(report.findings.map(({ rule }) => rule)).toEqual(broken);
});
