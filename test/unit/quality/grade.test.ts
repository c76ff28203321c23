import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { qualitySchema } from '../../../workers/contract/tools.ts';
import { gradeTools } from '../../../workers/core/rules/tools/quality.ts';
import { refBomb } from '../../support/schemas.ts';

const text = { type: 'string', description: 'Some words.' };
const tool = (more = {}) => ({
  name: 'get_thing',
  description: 'Returns one thing, with its price and its stock.',
  input_schema: { type: 'object', properties: { words: text } },
  ...more,
});
const withFields = (properties, more = {}) => tool({ input_schema: { type: 'object', properties, ...more } });
const gradeOf = (one) => gradeTools([one]).each[0];
const found = (quality) => quality.findings.map(({ rule, path }) => `${rule} ${path.replace('$.inputSchema', '~')}`);

test('a sound tool has full marks', () => {
  expect(gradeTools([tool()])).toMatchObject({
    quality: { grade: 'A', score: 1, findings: [] },
    each: [{ grade: 'A', score: 1, findings: [] }],
  });
});

describe('each flaw is found once, at its path', () => {
  test.each([
    ['description_missing $.description', tool({ description: ' \n' })],
    ['description_thin $.description', tool({ description: 'Get thing.' })],
    ['schema_missing ~', tool({ input_schema: undefined })],
    ['no_result_limit ~.properties', tool({ name: 'searchProducts' })],
    ['tool_heavy $', tool({ description: 'word '.repeat(1500) })],
    ['field_untyped ~.properties.a', withFields({ a: { description: 'Anything.' } })],
    ['type_invalid ~.properties.a.type', withFields({ a: { ...text, type: 'int' } })],
    ['type_mismatch ~.properties.quantity.type', withFields({ quantity: text })],
    ['type_mismatch ~.properties.a.default', withFields({ a: { ...text, default: 1 } })],
    [
      'type_mismatch ~.properties.a.required',
      withFields({ a: { ...text, type: 'array', items: text, required: ['b'] } }),
    ],
    ['field_undescribed ~.properties.a', withFields({ a: { type: 'string', description: '' } })],
    ['object_shapeless ~.properties.a', withFields({ a: { ...text, type: 'object' } })],
    ['required_unknown ~.required', withFields({ a: text }, { required: ['a', 'toString'] })],
    ['required_unknown ~.properties.a.required', withFields({ a: { ...text, required: true } })],
    ['id_vague ~.properties.variantId', withFields({ variantId: { ...text, description: 'The variant id.' } })],
    ['format_vague ~.properties.start_date', withFields({ start_date: text })],
    ['format_vague ~.properties.max_price', withFields({ max_price: { ...text, type: 'number' } })],
    ['name_rejected $.name', tool({ name: 'shop.get' })],
    ['root_rejected ~.anyOf', withFields({ a: text }, { anyOf: [{ required: ['a'] }] })],
    ['array_without_items ~.properties.a', withFields({ a: { ...text, type: 'array' } })],
    ['property_name_rejected ~.properties["a[]"]', withFields({ 'a[]': text })],
    ['keyword_not_portable ~.properties.a.oneOf', withFields({ a: { ...text, oneOf: [text] } })],
    ['pattern_invalid ~.properties.a.pattern', withFields({ a: { ...text, pattern: '[a' } })],
  ])('%s', (finding, one) => {
    expect(found(gradeOf(one))).toEqual([finding]);
    expect(gradeOf(one).score).toBeLessThan(1);
  });
});

test('what is well said is left alone', () => {
  const fields = {
    meta: { type: 'object', properties: { 'ucp-agent': { type: 'object' } } },
    variant_id: { ...text, description: 'From search_catalog.' },
    start_date: { ...text, format: 'date' },
    country: { ...text, description: 'ISO 3166-1 alpha-2.' },
    pagination: { type: 'object', properties: { limit: { ...text, type: 'integer' } } },
  };
  expect(found(gradeOf({ ...withFields(fields), name: 'search_catalog' }))).toEqual([]);
});

describe('a costly schema is a finding', () => {
  const rulesOf = (one) => gradeOf(one).findings.map(({ rule }) => rule);

  test('references', () => {
    expect(rulesOf(tool({ input_schema: refBomb(60) }))).toContain('schema_costly');
    expect(rulesOf(tool({ input_schema: refBomb(2000) }))).toContain('schema_costly');
    expect(rulesOf(tool({ input_schema: refBomb(20_000) }))).toContain('schema_costly');
    expect(rulesOf(tool({ input_schema: refBomb(3) }))).not.toContain('schema_costly');
    expect(rulesOf(tool({ input_schema: refBomb(3) }))).not.toContain('ref_cycle');
    expect(rulesOf(withFields({ a: { $ref: '#' } }))).toContain('ref_cycle');
    expect(rulesOf(withFields({ a: { $ref: 'https://example.com/a.json' } }))).toContain('ref_unresolved');
  });

  test.each([
    '^(a+)+$',
    '(a|a)*b',
    '^(a|aa)+$',
    '^(\\w+\\s?)*$',
    '(.*a){20}',
    '^(a*)*$',
    '^((?!x)\\p{Letter}{1,2000})+$',
  ])('the pattern %s', (pattern) => {
    expect(rulesOf(withFields({ a: { ...text, pattern } }))).toEqual(['pattern_costly']);
  });

  test.each([
    '^[a-z][a-z0-9]*(?:\\.[a-z][a-z0-9_]*)+$',
    '^(\\d{4}-)+\\d+$',
    '^(a|b)*$',
    '^((?!a)\\w|a)*$',
    '^[\\w\\-]+\\:$',
  ])('but not %s', (pattern) => {
    expect(rulesOf(withFields({ a: { ...text, pattern } }))).toEqual([]);
  });
});

test('findings are capped, the rest counted, and the cost grows with the share of fields', () => {
  const fields = (bare) =>
    Object.fromEntries(
      Array.from({ length: 50 }, (_, index) => [`f${index}`, index < bare ? { type: 'string' } : text]),
    );
  const { findings, score } = gradeOf(withFields(fields(50)));
  expect(findings).toHaveLength(5);
  expect(findings[4].message).toBe('`f4` has no description. The same goes for 45 others.');
  expect(score).toBe(0.7);
  expect(gradeOf(withFields(fields(1))).score).toBe(0.92);
});

describe('the list', () => {
  const distinct = (count) =>
    Array.from({ length: count }, (_, index) =>
      tool({ name: `get_${index}`, description: `${tool().description} ${index}` }),
    );

  test('has findings of its own', () => {
    expect(gradeTools([]).quality).toMatchObject({ grade: 'F', score: 0 });
    expect(found(gradeTools([tool(), tool()]).quality)).toEqual([
      'name_duplicate $.tools[1].name',
      'description_duplicate $.tools[1].description',
    ]);
    expect(found(gradeTools(distinct(1000)).quality)).toEqual(['list_heavy $.tools', 'list_long $.tools']);
  });

  test('is not an A while one tool has an error', () => {
    expect(gradeTools([...distinct(30), tool({ name: 'a.b' })]).quality.grade).toBe('B');
  });
});

test('any JSON gets a grade that fits the contract', async () => {
  const keyword = fc.constantFrom(
    'type',
    'properties',
    'items',
    'required',
    'enum',
    'anyOf',
    '$ref',
    'pattern',
    'description',
    '__proto__',
  );
  const { schema } = fc.letrec((tie) => ({
    schema: fc.oneof(
      { maxDepth: 4 },
      fc.jsonValue({ maxDepth: 1 }),
      fc.dictionary(keyword, tie('schema')),
      fc.array(tie('schema'), { maxLength: 2 }),
    ),
  }));
  const fits = fc.property(fc.string(), schema, (name, input_schema) => {
    qualitySchema.parse(gradeOf({ name, description: name, input_schema }));
  });
  await fc.assert(fits, { seed: 1, numRuns: 500 });
});
