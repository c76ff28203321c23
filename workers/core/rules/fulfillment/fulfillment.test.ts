import { testRules } from '../../../../test/support/rule-tester.ts';

testRules({
  'destination-kept': 'The address in 94105 became one in 00501.',
  'option-kept': 'The option standard was chosen, but the reply does not select it.',
  'fulfillment-ids': 'A `line_item_ids` names something that is not in the reply.',
});
