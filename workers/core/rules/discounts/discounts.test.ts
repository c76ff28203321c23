import { testRules } from '../../../../test/support/rule-tester.ts';

testRules({
  'discount-cleared': 'The codes are still there after `codes: []`.',
  'discount-refused': 'A made-up discount code drew no message.',
});
