import { testRules } from '../../../../test/support/rule-tester.ts';

testRules({
  'booking-guests': 'The reply has no guest with the id guest-1.',
  'booking-capacity': 'One room was booked for 99 adults with no error.',
  'booking-reprice': 'A longer stay changed the total with no totals_changed warning.',
  'payment-terms': 'The payments come to 26940, but the total is 27040.',
});
