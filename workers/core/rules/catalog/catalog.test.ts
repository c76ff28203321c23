import { testRules } from '../../../../test/support/rule-tester.ts';

testRules({
  'search-empty': 'A search with no query and no filter succeeded.',
  'page-limit': 'A limit of 1 gave 2 products.',
  'page-next': 'The second page repeats a product from the first.',
  'lookup-ids': 'Search gave the id glass-vase-large, but lookup does not find it.',
  'lookup-once': 'Two ids of one product gave it twice.',
  'lookup-unknown': 'One made-up id lost the real product beside it.',
  'product-featured': 'Asking for glass-vase-large put glass-vase-small first.',
  'product-selected': '"Glass Vase" has options, but no selected.',
  'unknown-product': 'A made-up product id got no error.',
  'price-range': '"Glass Vase" ranges from 1800 to 2600, but has a variant at 2700.',
  'variant-ids': 'Two variants of "Glass Vase" have the id glass-vase-small.',
  'variant-combinations': 'Two variants of "Glass Vase" are both Size: Small.',
  'variant-labels': 'The variant glass-vase-small of "Glass Vase" does not say which of the product\'s options it has.',
  'variant-selection': 'Choosing Size: Large gave Size: Small.',
  'variant-accepted': 'The catalog offers chocolate-truffles-standard, but create_cart dropped or swapped it.',
  'variant-price': 'glass-vase-small is advertised at 1600, but create_cart charges 1800.',
});
