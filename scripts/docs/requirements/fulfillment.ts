import type { PageRequirements } from './requirement.ts';

export const fulfillment = {
  title: 'Fulfillment',
  page: 'fulfillment',
  requirements: [
    ['Each destination in a reply says its `type`', ['reply-schema']],
    ["A store's own location comes with its type, id and name", ['reply-schema']],
    ['A selected destination wins over `context.location`', ['destination-selected']],
    ['An accepted `selected_destination_id` comes back the same', ['destination-selected']],
    ['Exactly one destination of the method has that id', ['destination-selected', 'fulfillment-ids']],
    ['No other destination is selected in silence', ['destination-selected', 'destination-kept']],
    ['The id is not kept while the place behind it changes', ['destination-kept', 'destination-selected']],
    [
      "A selected destination's availability and terms are checked again",
      ['address-requoted', 'undeliverable-unready'],
    ],
    ['A destination that cannot be accepted leaves the checkout as it was', ['destination-unknown']],
    ['That rejection is a recoverable error at `selected_destination_id`', ['destination-unknown']],
    ['A pickup location from the catalog can be selected at checkout', ['pickup-location']],
    ["An option's title tells it from the others", ['option-titles']],
    ["An option's description repeats neither its title nor its total", ['option-description']],
    ['A method has one group, unless the platform supports more', ['single-group']],
    [
      'In the catalog, `filters.fulfills_to` wins over `context`',
      { unchecked: "Cartwright's profile does not extend the catalog with fulfillment." },
    ],
    [
      'A title with no description is enough to decide by (only an empty title, a placeholder or a code is found)',
      ['option-titles', 'option-wording'],
    ],
    [
      "An available method's description is a sentence that says what, when and where (only a label of a word or two is found)",
      ['option-wording'],
    ],
  ],
} satisfies PageRequirements;
