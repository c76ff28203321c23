import { expect, test } from 'vitest';
import { withBar } from '../../../cli/output/progress.ts';

test.each([
  ['Read 1,250 of 5,000 products', '███░░░░░░░░░ '],
  ['Read 60 of 50 products', '████████████ '],
  ['Read 50 products', ''],
])('the bar for %j', (text, bar) => {
  expect(withBar(text)).toBe(bar + text);
});
