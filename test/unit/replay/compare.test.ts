import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { comparePayloads } from '../../../workers/core/audit/replay/compare.ts';
import { IdMap } from '../../../workers/core/audit/replay/ids.ts';

const changes = (before: unknown, after: unknown, ids = new IdMap()) =>
  comparePayloads(before, after, ids, 'checkout').map(({ member: _, ...change }) => change);
const line = (id: string, title: string, price = 5) => ({ id, item: { id: `sku-${id}`, title, price } });

test('ids, times and the address of the store are no change', () => {
  const checkout = (id: string, day: string, origin: string) => ({
    messages: [{ content: `Checkout ${id} is held until ${day}T10:00:00Z.` }],
    id,
    expires_at: `${day}T10:00:00Z`,
    continue_url: `${origin}/c/${id.slice(4)}`,
    links: [{ type: 'terms', url: `${origin}/terms` }],
  });
  const [before, after] = [
    checkout('chk_00000001', '2026-01-01', 'http://a:1'),
    checkout('chk_00000002', '2026-02-02', 'https://b'),
  ];
  expect(changes(before, after)).toEqual([]);
});

test('a price, a status and a link that has gone are changes', () => {
  const before = { status: 'ready', continue_url: 'https://a/1', line_items: [line('1', 'Rose')] };
  expect(changes(before, { status: 'incomplete', line_items: [line('2', 'Rose', 6)] })).toEqual([
    { path: '$.status', before: 'ready', after: 'incomplete' },
    { path: '$.continue_url', before: 'https://a/1' },
    { path: '$.line_items[0].item.price', before: 5, after: 6 },
  ]);
});

test('an element that is added does not shift the others, or their ids', () => {
  const ids = new IdMap();
  const after = { line_items: [line('1', 'Lily'), line('2', 'Rose')] };
  expect(changes({ line_items: [line('1', 'Rose')] }, after, ids)).toEqual([
    { path: '$.line_items[0]', after: line('1', 'Lily') },
  ]);
  expect(ids.carryInto({ line_item_ids: ['1'] }, 'update_checkout')).toEqual({ line_item_ids: ['2'] });
});

test('a short id is carried only to things of its own sort', () => {
  const ids = new IdMap();
  const checkout = (id: string, lineId: string) => ({
    id,
    line_items: [{ id: lineId, item: { id: '1' }, quantity: 1 }],
  });
  changes(checkout('1', '1'), checkout('7', '9'), ids);
  const { id, ...rest } = checkout('1', '1');
  expect(ids.carryInto({ id, checkout: { ...rest, note: '1' } }, 'update_checkout')).toEqual({
    id: '7',
    checkout: { line_items: checkout('7', '9').line_items, note: '1' },
  });
});

test('nothing differs from itself, and a changed amount is always found', () => {
  const property = fc.property(fc.jsonValue({ maxDepth: 4 }), (extra) => {
    const text = JSON.stringify(extra);
    const payload = (amount: number) => ({ extra: JSON.parse(text), amount });
    expect(changes(payload(1), payload(2))).toEqual([{ path: '$.amount', before: 1, after: 2 }]);
  });
  fc.assert(property, { seed: 3, numRuns: 300 });
});
