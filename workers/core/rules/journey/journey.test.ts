import { testRules } from '../../../../test/support/rule-tester.ts';

testRules({
  journey:
    'At the ready step: With everything given, the status is incomplete. The store says: Add the florist code. (missing at $.florist_code)',
  'item-found': 'Nothing on sale was found by searching for "gift", "classic", "shirt", "rose", "coffee", "a", "*".',
});
