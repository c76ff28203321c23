import { expect, test } from 'vitest';
import { StoreCache } from '../../workers/core/cache.ts';

test('an entry lasts 60 seconds', () => {
  let now = 0;
  const cache = new StoreCache(() => now);
  cache.set('a', 1, 10);
  now = 59_999;
  expect(cache.get('a')).toBe(1);
  now = 60_000;
  expect(cache.get('a')).toBeUndefined();
});

test('the oldest entries make room, and one that could never fit evicts nothing', () => {
  const cache = new StoreCache(() => 0, 100);
  for (const key of ['a', 'b', 'c']) cache.set(key, key, 40);
  cache.set('huge', 'huge', 500);
  expect(['a', 'b', 'c', 'huge'].map((key) => cache.get(key))).toEqual([undefined, 'b', 'c', undefined]);
});
