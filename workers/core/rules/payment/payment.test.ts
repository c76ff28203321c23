import { expect, test } from 'vitest';
import { testVisitor } from '../../../../test/support/environment.ts';
import { testRules } from '../../../../test/support/rule-tester.ts';
import { audit } from '../../audit/audit.ts';

testRules({
  'payment-offered': 'There is nothing to pay with: no payment handler, and no handoff to the buyer.',
  'payment-required':
    'An order was placed with `payment: {}`, and with an instrument that has no credential, and with a made-up token, and with a `handler_id` that the store does not have.',
  'one-instrument': 'An order was placed with two instruments.',
  'complete-unready': 'An order was placed from a checkout that said: We deliver to …address_undeliverable…',
  'complete-canceled': 'An order was placed from a canceled checkout.',
  'complete-retry': 'Repeating complete_checkout with the same key placed a second order.',
  'complete-once': 'A second complete_checkout, with a new key, placed a second order.',
  'payment-declined': 'An order was placed with a payment that should be declined.',
  'decline-recoverable': 'After a decline, a good payment placed no order. The card was declined…',
  'charged-as-shown': 'The buyer was shown … USD, but the order came to … USD.',
  'completed-uncancelable': 'After cancel_checkout, a checkout that was paid for is canceled.',
});

test('no payment is tried outside a sandbox', async () => {
  const only_rules = ['payment-required', 'complete-canceled', 'complete-retry', 'payment-declined'];
  const { report, recording } = await audit(
    { domain: 'flower-shop.local', never_order: true, only_rules },
    testVisitor(),
  );
  expect(recording.calls.filter(({ tool }) => tool === 'complete_checkout')).toEqual([]);
  expect(report.not_checked.map(({ reason }) => reason)).toEqual(only_rules.map(() => 'Needs `--sandbox`.'));
});
