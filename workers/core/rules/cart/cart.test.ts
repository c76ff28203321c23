import { testRules } from '../../../../test/support/rule-tester.ts';

testRules({
  'cart-converts': 'The cart had 1 × glass-vase-large, but its checkout has 2 × glass-vase-large.',
  'cart-converts-once': 'Converting the same cart again did not give its existing checkout.',
  'cart-cancel': 'The cart had 1 × glass-vase-large, but the reply shows nothing.',
  'cart-gone': 'A canceled cart can still be read.',
});
