import { expect, test } from 'vitest';
import { Queue } from '../../../web/lib/queue.ts';

test('clicks run in order, also after one that fails, and a double click runs once', async () => {
  const queue = new Queue<string[]>();
  const slow = Promise.withResolvers<void>();
  const ran: string[] = [];
  const click = (name: string, counts = false) => queue.add([name], async () => void ran.push(name), { counts });
  const first = queue.add(['slow'], () => slow.promise);
  const later = [click('pay'), click('pay'), click('add', true), click('add', true)];
  expect(queue.keys.flat()).toEqual(['slow', 'pay', 'add', 'add']);
  expect(ran).toEqual([]);
  slow.reject(new Error('No answer.'));
  await expect(first).rejects.toThrow('No answer.');
  await Promise.all(later);
  await click('pay');
  expect(ran).toEqual(['pay', 'add', 'add', 'pay']);
  expect(queue.keys).toEqual([]);
});

test('a choice that is changed and changed back ends as it was last made', async () => {
  const queue = new Queue<string>();
  const ran: string[] = [];
  await Promise.all(['member', 'owner', 'member'].map((role) => queue.add(role, async () => void ran.push(role))));
  expect(ran).toEqual(['member', 'owner', 'member']);
});
