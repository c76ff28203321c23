import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { idsFor, knownIds } from '../../../web/tools/known-ids.ts';
import { shapeOf } from '../../../web/tools/shape.ts';
import { starterFor, withFreshKeys } from '../../../web/tools/starter.ts';

test.each([
  ['a nullable branch', { anyOf: [{ type: 'integer' }, { type: 'null' }] }, { kind: 'number' }],
  ['a list of types', { type: ['string', 'null'] }, { kind: 'string' }],
  ['constants as branches', { oneOf: [{ const: 'a' }, { const: 'b' }] }, { kind: 'choice', choices: ['a', 'b'] }],
  ['real alternatives', { oneOf: [{ type: 'string' }, { type: 'object' }] }, { kind: 'union' }],
  ['an object with no properties', { type: 'object' }, { kind: 'any' }],
  ['a remote reference', { $ref: 'https://example.com/cart.json' }, { kind: 'any' }],
  ['a reference to itself', { $ref: '#' }, { kind: 'any' }],
  [
    'allOf, with required members first',
    {
      allOf: [{ properties: { a: {} } }, { $ref: '#/$defs/b' }],
      $defs: { b: { properties: { b: {} }, required: ['b'] } },
    },
    {
      kind: 'object',
      members: [
        { name: 'b', required: true },
        { name: 'a', required: false },
      ],
    },
  ],
])('reads %s', (_, schema, shape) => {
  expect(shapeOf(schema, schema)).toMatchObject(shape);
});

test('a schema that requires itself many times over still gets a small starter', () => {
  const names = Array.from({ length: 50 }, (_, index) => `child${index}`);
  const schema = { properties: Object.fromEntries(names.map((name) => [name, { $ref: '#' }])), required: names };
  expect(JSON.stringify(starterFor(schema, schema)).length).toBeLessThan(10_000);
});

test('no JSON, however unlike a schema, stops a form from starting', () => {
  const keyword = fc.constantFrom(
    'type',
    'properties',
    'items',
    'required',
    'enum',
    'oneOf',
    'allOf',
    '$ref',
    '__proto__',
  );
  const { schema } = fc.letrec((tie) => ({
    schema: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom('#', 'object', 'array', 'items', null, 1, true),
      fc.array(tie('schema'), { maxLength: 3 }),
      fc.dictionary(keyword, tie('schema'), { maxKeys: 4 }),
    ),
  }));
  fc.assert(
    fc.property(schema, (value) => void expect(() => JSON.stringify(starterFor(value, value))).not.toThrow()),
    { seed: 1, numRuns: 500 },
  );
});

test('only the idempotency key is renewed', () => {
  const args = { id: 'chk_1', meta: { 'idempotency-key': 'used' } };
  expect(withFreshKeys(args)).toEqual({
    id: 'chk_1',
    meta: { 'idempotency-key': expect.stringMatching(/^[\w-]{36}$/) },
  });
});

test('each field is offered the ids of its own kind, newest first', () => {
  const ids = knownIds([
    {
      type: 'call',
      tool: 'search_catalog',
      payload: { products: [{ id: 'rose', title: 'Rose', variants: [{ id: 'rose-red', title: 'Red' }] }] },
    },
    {
      type: 'call',
      tool: 'create_cart',
      payload: { id: 'cart_1', line_items: [{ id: 'line_1', item: { id: 'rose-red' } }] },
    },
    { type: 'call', tool: 'create_cart', payload: { id: 'cart_2' } },
  ]);
  const offered = (tool: string, ...path: (string | number)[]) => idsFor(path, tool, ids).map(({ id }) => id);
  expect(offered('get_cart', 'id')).toEqual(['cart_2', 'cart_1']);
  expect(offered('create_checkout', 'checkout', 'cart_id')).toEqual(['cart_2', 'cart_1']);
  expect(offered('update_cart', 'cart', 'line_items', 0, 'id')).toEqual(['line_1']);
  expect(offered('update_cart', 'cart', 'line_items', 0, 'item', 'id')).toEqual(['rose-red']);
  expect(offered('lookup_catalog', 'catalog', 'ids', 0)).toEqual(['rose']);
  expect(offered('get_checkout', 'id')).toEqual([]);
  expect(offered('search_catalog', 'catalog', 'query')).toEqual([]);
});
