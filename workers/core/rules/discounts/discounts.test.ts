import { testRules } from '../../../../test/support/rule-tester.ts';

testRules({
  'discount-cleared': 'The codes are still there after `codes: []`.',
  'discount-refused': 'A made-up discount code drew no message.',
  'discount-applied': 'WELCOME10 was not applied. The store said: …',
  'discount-made-up': 'A made-up discount code took off 100.',
  'discount-case': 'WELCOME10 is applied, but welcome10 is not.',
  'discount-resent': 'WELCOME10 took off …, and … when it was sent several times in one list.',
  'discount-recomputed': 'After the basket shrank WELCOME10 took off …, but entered afresh it takes off ….',
  'discount-carried': 'WELCOME10 was applied to the cart, but not to its checkout.',
  'discount-totals': 'The applied discounts come to …, but the totals take off ….',
  'discount-allocations': 'WELCOME10 is worth …, but its allocations come to ….',
  'discount-lines': "The lines' discounts come to 0, but `items_discount` is ….",
  'discount-bounded': 'Charges of … have 50000 taken off.',
  'discount-once': 'WELCOME10 is in `applied` 2 times.',
  'discount-automatic': 'WELCOME10 is automatic, but has a code.',
  'discount-listed': 'WELCOME10 is applied, but is not in `codes`.',
  'discount-percent': '"5% welcome discount" takes off …, from charges of ….',
  'discount-provisional': 'A completed checkout still has a provisional discount.',
});
