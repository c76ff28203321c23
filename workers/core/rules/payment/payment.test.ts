import { describe, expect, test } from 'vitest';
import { testContext } from '../../../../test/support/environment.ts';
import { testRules } from '../../../../test/support/rule-tester.ts';
import { audit } from '../../audit/audit.ts';
import { judge } from '../../audit/judge.ts';
import type { RecordedCall } from '../../scenarios/recording.ts';

testRules({
  'payment-offered': 'There is nothing to pay with: no payment handler, and no handoff to the buyer.',
  'payment-required':
    'An order was placed with `payment: {}`, and with `instruments: []`, and with an instrument that has no credential, and with an empty token, and with a made-up token, and with a `handler_id` that the store does not have.',
  'one-instrument': 'An order was placed with two instruments.',
  'complete-unready': 'An order was placed from a checkout that said: We deliver to …address_undeliverable…',
  'complete-canceled': 'An order was placed from a canceled checkout.',
  'complete-retry': 'Repeating complete_checkout with the same key placed a second order.',
  'complete-once': 'A second complete_checkout, with a new key, placed a second order.',
  'payment-declined': 'An order was placed with a payment that should be declined.',
  'decline-recoverable': 'After a decline, a good payment placed no order. The card was declined…',
  'decline-keeps': 'Before a decline the checkout had 1 discount applied, and after it 0 discounts applied.',
  'decline-stock':
    'With 3 of peonies-standard in stock, a payment for 1 was declined and its checkout canceled, and fewer were left.',
  'last-units': 'With 3 of peonies-standard in stock, an order for 1 and then one for 3 were placed.',
  'mandate-required': 'An order was placed with no mandate, though AP2 was negotiated.',
  'charged-as-shown': 'The buyer was shown … USD, but the order came to … USD.',
  'completed-uncancelable': 'After cancel_checkout, a checkout that was paid for is canceled.',
});

test('no payment is tried outside a sandbox', async () => {
  const only_rules = ['payment-required', 'complete-canceled', 'complete-retry', 'payment-declined'];
  const { report, recording } = await audit(
    { domain: 'flower-shop.local', never_order: true, only_rules },
    testContext(),
  );
  expect(recording.calls.filter(({ tool }) => tool === 'complete_checkout')).toEqual([]);
  expect(report.not_checked.map(({ reason }) => reason)).toEqual(only_rules.map(() => 'Needs `--sandbox`.'));
});

describe('a sound recording, altered', async () => {
  const only_rules = ['payment-required', 'complete-once'];
  const { recording } = await audit({ domain: 'flower-shop.local', only_rules }, testContext());

  /** The findings if the first call of each of these steps had placed an order of its own. */
  function ordering(steps: string[], profile = recording.profile) {
    const isAltered = (call: RecordedCall) =>
      steps.includes(call.step) && recording.calls.find(({ step }) => step === call.step) === call;
    const order = { status: 'completed', order: { id: 'ord_other' } };
    const calls = recording.calls.map((call) =>
      isAltered(call) ? { ...call, payload: { ...(call.payload as object), ...order } } : call,
    );
    return judge({ ...recording, profile, calls }, { only_rules }).findings.map(({ message }) => message);
  }

  const naming = (config: object) =>
    recording.profile && {
      ...recording.profile,
      document: { ucp: { payment_handlers: { 'com.example.pay': [{ id: 'pay', config }] } } },
    };
  const MADE_UP = 'An order was placed with a made-up token.';

  test('shows two completes at once that placed two orders', () => {
    expect(ordering(['pay-at-once'])).toEqual(['Two completes at once placed a second order.']);
  });

  test('counts a made-up token only against a store that declines or names some', () => {
    expect(ordering(['made-up-token'], naming({}))).toEqual([MADE_UP]);
    expect(ordering(['made-up-token', 'decline'], naming({ supported_tokens: ['ok'] }))).toContain(MADE_UP);
    expect(ordering(['made-up-token', 'decline'], naming({}))).not.toContain(MADE_UP);
  });
});
