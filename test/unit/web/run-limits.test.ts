import { expect, test } from 'vitest';
import { readLimit } from '../../../web/agent/limits.ts';

test.each(['1500', ' 1,500 ', '1.500', '1 500', '1\u202f500', '1_500', '１５００'])('"%s" is 1500', (typed) => {
  expect(readLimit(typed)).toEqual({ value: 1500 });
});

test.each(['abc', '1,5', '1.5', '-3', '1e3', '0x10', '0.500'])('"%s" is refused', (typed) => {
  expect(readLimit(typed)).toEqual({ error: 'Must be a whole number' });
});

test.each(['0', '2,001', 'abc'])('"%s" is not in a range', (typed) => {
  expect(readLimit(typed, 2000)).toEqual({ error: 'Give a whole number from 1 to 2,000.' });
});
