import type { PageRequirements } from './requirement.ts';

// The page states several rules as invariants or as plain behavior, without the word MUST. They are listed too.
export const discount = {
  title: 'Discounts',
  page: 'discount',
  requirements: [
    ['`discounts` has the shape of its schema', ['reply-schema']],
    ['The codes of an update take the place of earlier ones, and `[]` removes them', ['discount-cleared']],
    ['Codes are matched whatever their case', ['discount-case']],
    [
      '`applied` has each discount in force, and the totals show the same amounts',
      ['discount-totals', 'discount-once'],
    ],
    ['An amount is positive in `applied` and negative in the totals', ['reply-schema', 'total-signs']],
    ['Allocations add up to their discount', ['discount-allocations']],
    ["`items_discount` is the sum of the lines' own", ['discount-lines']],
    ['A rejected code is named in a message, and is not applied', ['discount-refused', 'discount-made-up']],
    ['An automatic discount is marked so, and has no code', ['discount-automatic']],
    ['Codes applied to a cart carry into its checkout', ['discount-carried']],
    [
      'An accepted eligibility claim that changes the price shows as a provisional discount',
      { unchecked: 'Each store names its own claims, and the audit knows none to send.' },
    ],
    ['No provisional discount is left at completion', ['discount-provisional']],
  ],
} satisfies PageRequirements;
