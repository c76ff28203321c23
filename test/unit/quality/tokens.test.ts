import { expect, test } from 'vitest';
import { estimateTokens, heaviestFields } from '../../../workers/core/tokens.ts';

test('four ASCII characters are a token, and so is each other character', () => {
  expect(estimateTokens('twelve chars')).toBe(3);
  expect(estimateTokens('薔薇の花')).toBe(4);
  expect(estimateTokens({ ab: 1 })).toBe(2);
  expect(estimateTokens(undefined)).toBe(0);
});

test('the heaviest fields add up the members of a list', () => {
  const product = { id: 1, description: { html: 'x'.repeat(391) }, 'image urls': ['y'.repeat(38), 'y'.repeat(38)] };
  expect(heaviestFields({ products: [product, product] }, 2)).toEqual([
    { path: '$.products[*].description.html', tokens: 200 },
    { path: '$.products[*]["image urls"][*]', tokens: 40 },
  ]);
});
