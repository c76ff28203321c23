import { testRules } from '../../../../test/support/rule-tester.ts';

testRules({
  'destination-kept': 'The address in 94105 became one in 00501.',
  'option-kept': 'The option standard was chosen, but the reply does not select it.',
  'fulfillment-ids': 'A `line_item_ids` names something that is not in the reply.',
  'option-accepted': 'Choosing the option express failed: …',
  'option-unknown': 'A checkout is ready with a made-up shipping option.',
  'option-titles': 'Two options have the title "Standard delivery".',
  'option-wording': 'The option "flat_rate:1" has no description, and its title tells a buyer nothing.',
  'option-ids': 'Two options have the id standard.',
  'option-description': 'The description of "Standard delivery" repeats its title.',
  'single-group': 'A method has 2 groups, though the platform takes one.',
  'destination-selected': 'The destination shop_station was selected, but the reply does not select it.',
  'destination-unknown': 'An unknown `selected_destination_id` drew no recoverable error at its path.',
  'address-requoted': 'After a change of address to 94105 the tax is …, but for a new checkout ….',
  'basket-requoted': 'After the basket shrank the options are …Standard delivery at 0, but for a new checkout …at 599.',
  'undeliverable-unready': 'The checkout is ready_for_complete for an address that it calls undeliverable.',
  'pickup-answered': 'A pickup method was dropped without a message.',
  'pickup-location': 'The catalog offers pickup at shop_harbor, but the checkout does not take it.…',
  'lines-delivered': 'The checkout is ready, but … is in no delivery.',
  'delivery-chosen': 'The checkout is ready_for_complete with no fulfillment method.',
});
