import { expect, test } from 'vitest';
import { testContext } from '../../../../test/support/environment.ts';
import { testRules } from '../../../../test/support/rule-tester.ts';
import { audit } from '../../audit/audit.ts';

const messages = {
  sequence:
    'update_cart … The shortest sequence (seed 1): create_cart A (1 × glass-vase-small); create_checkout B from cart A (1 × glass-vase-small); update_cart A (1 × glass-vase-large).',
};

testRules(messages, { deep: true, seed: 1 });

test('the other probes do not reveal that defect, and nothing is explored without deep', async () => {
  const { report } = await audit({ domain: 'rule-sequence.flower-shop.local' }, testContext());
  expect(report.findings).toEqual([]);
  expect(report.not_checked).toContainEqual(expect.objectContaining({ rule: 'sequence', reason: 'Needs `--deep`.' }));
});
