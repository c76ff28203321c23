import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { adaptTools } from '../../../workers/core/agent/providers/adapt-tools.ts';
import { providerRules } from '../../../workers/core/rules/tools/provider-rules.ts';
import { gradeTools } from '../../../workers/core/rules/tools/quality.ts';
import { refBomb } from '../../support/schemas.ts';

const tool = (name, input_schema = { type: 'object' }) => ({ name, description: 'Does a thing.', input_schema });
const adapted = (schema, provider = 'openai') =>
  adaptTools([tool('thing', schema)], provider).definitions[0].inputSchema;
const text = { type: 'string' };

test('names are made acceptable and distinct, and lead back', () => {
  const names = ['shop.get', 'shop_get', 'shop get', '9lives', '', 'x'.repeat(100), `${'x'.repeat(100)}y`];
  const { definitions, restore } = adaptTools(
    [...names, 'shop.get'].map((name) => tool(name)),
    'openai',
  );
  for (const { name } of definitions) expect(name).toMatch(/^[A-Za-z_][\w-]{0,63}$/);
  expect(definitions.map(({ name }) => restore(name, {}).tool)).toEqual(names);
});

test("a field's name is changed only for a provider that needs it, and is changed back", () => {
  const schema = {
    properties: { signals: { properties: { 'dev.ucp.buyer_ip': text }, required: ['dev.ucp.buyer_ip'] } },
  };
  expect(adapted(schema, 'anthropic').properties.signals.required).toEqual(['dev.ucp.buyer_ip']);
  const { definitions, restore } = adaptTools([tool('thing', schema)], 'google');
  expect(definitions[0].inputSchema.properties.signals.required).toEqual(['dev_ucp_buyer_ip']);
  expect(restore('thing', { signals: { dev_ucp_buyer_ip: '1' } }).arguments).toEqual({
    signals: { 'dev.ucp.buyer_ip': '1' },
  });
});

test("the model neither sees nor sets the protocol's meta, but keeps a vendor's", () => {
  const schema = { properties: { meta: { type: 'object' }, id: text }, required: ['meta', 'id'] };
  const { definitions, restore } = adaptTools([tool('get_checkout', schema), tool('tag_photo', schema)], 'openai');
  expect(definitions[0].inputSchema).toEqual({ type: 'object', properties: { id: text }, required: ['id'] });
  expect(restore('get_checkout', { id: '1', meta: {} }).arguments).toEqual({ id: '1' });
  expect(restore('tag_photo', { id: '1', meta: {} }).arguments).toEqual({ id: '1', meta: {} });
});

test('references and combinations are written out, and refused keywords become words', () => {
  const schema = {
    $schema: 'https://json-schema.org/draft/2020-12/schema',
    allOf: [{ $ref: '#/$defs/base' }],
    oneOf: [{ properties: { sku: { type: ['string', 'null'], pattern: '\\S+' } }, required: ['sku'] }],
    properties: {
      tags: { type: 'array' },
      size: { type: 'int', enum: [1, 2] },
      note: { anyOf: [text, { type: 'null' }] },
    },
    required: ['ghost'],
    $defs: { base: { properties: { kind: { const: 'gift' } }, required: ['kind'] } },
  };
  expect(adapted(schema)).toEqual({
    type: 'object',
    properties: {
      sku: { type: 'string', description: 'Pattern: \\S+' },
      kind: { type: 'string', enum: ['gift'] },
      tags: { type: 'array', items: text },
      size: { type: 'integer', description: 'One of [1,2].' },
      note: text,
    },
    required: ['kind'],
  });
});

test('a bomb or a cycle stays small', () => {
  const cycle = { properties: { a: { $ref: '#' }, b: { $ref: '#' }, c: { $ref: '#' } } };
  const shared = {
    type: 'string',
    description: 'x'.repeat(1000),
    enum: Array.from({ length: 200 }, (_, n) => `${n}`.repeat(300)),
  };
  const repeated = {
    properties: Object.fromEntries(Array.from({ length: 900 }, (_, n) => [n, { $ref: '#/$defs/a' }])),
    $defs: { a: shared },
  };
  for (const schema of [refBomb(60), cycle, repeated])
    expect(JSON.stringify(adapted(schema)).length).toBeLessThan(150_000);
});

test("of too many tools, the protocol's own are kept", () => {
  const tools = [...Array.from({ length: 200 }, (_, index) => tool(`extra_${index}`)), tool('create_cart')];
  const { definitions } = adaptTools(tools, 'openai');
  expect(definitions).toHaveLength(128);
  expect(definitions[0].name).toBe('create_cart');
});

test('whatever the store sends, no rule about providers finds fault with the copy', async () => {
  const keyword = fc.constantFrom(
    'type',
    'properties',
    'items',
    'required',
    'enum',
    'const',
    'anyOf',
    'oneOf',
    'allOf',
    'not',
    '$ref',
    'a b',
    '__proto__',
  );
  const { schema } = fc.letrec((tie) => ({
    schema: fc.oneof(
      { maxDepth: 5 },
      fc.constantFrom('#', 'array', 'object', 'null', null, true, 1),
      fc.dictionary(keyword, tie('schema'), { maxKeys: 4 }),
      fc.record({ properties: fc.dictionary(fc.string(), tie('schema'), { maxKeys: 3 }) }),
      fc.array(tie('schema'), { maxLength: 2 }),
    ),
  }));
  const refused = [...providerRules.map(({ id }) => id), 'type_invalid', 'required_unknown', 'field_untyped'];
  const accepted = fc.property(fc.string(), schema, (name, generated) => {
    const [copy] = adaptTools([tool(name, generated)], 'google').definitions;
    const [{ findings }] = gradeTools([{ ...copy, input_schema: copy.inputSchema }]).each;
    expect(findings.filter(({ rule }) => refused.includes(rule))).toEqual([]);
  });
  await fc.assert(accepted, { seed: 1, numRuns: 1000 });
});

test("a count that llama.cpp's grammar could not hold is given in words", () => {
  const note = { type: 'string', minLength: 1, maxLength: 2000 };
  const lines = { type: 'array', minItems: 5, maxItems: 2, items: { type: 'object', properties: { note } } };
  expect(adapted({ properties: { lines } }, 'openai-compatible').properties.lines).toEqual({
    type: 'array',
    description: 'At least 5 items. At most 2 items.',
    items: {
      type: 'object',
      properties: { note: { type: 'string', minLength: 1, description: 'At most 2000 characters.' } },
    },
  });
});
