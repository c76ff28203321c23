import { expect, test } from 'vitest';
import { signing, testContext } from '../../../../test/support/environment.ts';
import { testRules } from '../../../../test/support/rule-tester.ts';
import { audit } from '../../audit/audit.ts';
import { signatureRules } from './signatures.ts';

testRules({
  'signature-checked': 'get_order took a signature that was made for another request.',
  'signature-es256': 'ES256 was refused as unsupported.',
  'reply-signature': "A reply's signature does not verify. It would verify if content-type were application/json…",
  'signature-other-keys': 'A profile was refused for having a key of an unknown type.',
  'key-curve': 'The `x` of key next is not a P-256 coordinate.',
});

test('a store that demands signatures, and makes them, passes every rule', async () => {
  const only_rules = signatureRules.map(({ id }) => id);
  const requestContext = testContext({ credentials: signing.credentials });
  const { report } = await audit(
    { domain: 'signatures.flower-shop.local', only_rules, never_order: true },
    requestContext,
  );
  expect(report.passed.map(({ rule }) => rule)).toEqual(only_rules);
});
