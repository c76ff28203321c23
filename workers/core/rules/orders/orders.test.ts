import { testRules } from '../../../../test/support/rule-tester.ts';

testRules({
  'order-matches': 'The checkout came to 2543, but its order to 2793.',
  'completed-final': 'update_checkout changed a completed checkout.',
  'order-private': 'A request with no profile and no credentials read the order.',
});
