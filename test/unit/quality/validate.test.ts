import { Ajv2020 } from 'ajv/dist/2020.js';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Budget } from '../../../workers/core/schema/budget.ts';
import { matchesPattern } from '../../../workers/core/schema/pattern.ts';
import { validateArguments } from '../../../workers/core/schema/validate.ts';
import { refBomb } from '../../support/schemas.ts';

const sentences = (schema, args) => validateArguments(schema, args).map(({ path, message }) => `${path} ${message}`);
const field = (schema) => ({ type: 'object', properties: { a: schema } });

describe('names the field and what is wrong with it', () => {
  test('inside lists and references', () => {
    const schema = {
      type: 'object',
      required: ['id', 'lines'],
      additionalProperties: false,
      properties: { id: { type: 'string' }, lines: { type: 'array', items: { $ref: '#/$defs/line' } } },
      $defs: { line: { type: 'object', properties: { quantity: { type: 'integer', minimum: 1 } } } },
    };
    expect(sentences(schema, { lines: [{ quantity: '2' }, { quantity: 0 }], 'odd key': 1 })).toEqual([
      '$.id is required',
      '$.lines[0].quantity must be an integer, not a string',
      '$.lines[1].quantity must be at least 1',
      '$["odd key"] is not a field that this tool takes',
    ]);
  });

  test.each([
    [{ enum: ['x', 'y'] }, 'z', '$.a must be one of ["x","y"]'],
    [{ format: 'date' }, '2030-02-30', '$.a must be a date such as 2030-01-31'],
    [{ pattern: '^gid://' }, '12', '$.a must match the pattern ^gid://'],
    [{ anyOf: [{ type: 'string' }, { type: 'null' }] }, 1, '$.a must be a string or null, not a number'],
    [{ anyOf: [{ type: 'string' }, { type: 'object', required: ['b'] }] }, {}, '$.a.b is required'],
    [{ dependentRequired: { b: ['c'] } }, { b: 1 }, '$.a.c is required when b is given'],
  ])('%j', (schema, a, sentence) => {
    expect(sentences(field(schema), { a })).toEqual([sentence]);
  });

  test('keys of Object.prototype are ordinary names', () => {
    const schema = { required: ['toString'], properties: {}, additionalProperties: { type: 'string' } };
    expect(sentences(schema, JSON.parse('{"__proto__": 1}'))).toEqual([
      '$.toString is required',
      '$.__proto__ must be a string, not a number',
    ]);
  });
});

describe('a hostile schema', () => {
  test('a $ref bomb ends, and validation errors found on the way are kept', () => {
    expect(sentences({ ...refBomb(60), required: ['id'] }, { a: {} })).toEqual(['$.id is required']);
  });

  test.each([
    ['a cycle', { $ref: '#/properties/a' }],
    ['a remote reference', { $ref: 'https://example.com/schema.json' }],
    ['a negated remote reference', { not: { $ref: 'https://example.com/schema.json' } }],
    ['a broken pattern', { pattern: '(' }],
    ['a pattern that RE2 cannot take', { pattern: '^(?=b)' }],
    ['a pattern too large to compile', { pattern: `(?:${'b'.repeat(900)}){1000}` }],
    ['the url format', { format: 'url' }],
    ['malformed keywords', { type: 'text', enum: 3, minLength: 'x', required: true, allOf: {} }],
  ])('%s passes', (_, schema) => {
    expect(sentences(field(schema), { a: `http://${'a'.repeat(60)}!` })).toEqual([]);
  });

  test('a catastrophic pattern is still decided', () => {
    expect(sentences(field({ pattern: '^(a+)+$' }), { a: `${'a'.repeat(100)}!` })).toHaveLength(1);
    expect(sentences(field({ pattern: '^(a+)+$' }), { a: 'a'.repeat(100) })).toEqual([]);
  });

  test('many branches over many items end', () => {
    const anyOf = Array.from({ length: 20_000 }, (_, index) => ({ const: -index }));
    const a = Array.from({ length: 50_000 }, (_, index) => index + 1);
    expect(validateArguments(field({ uniqueItems: true, items: { anyOf } }), { a }).length).toBeLessThanOrEqual(20);
  });
});

const name = fc.constantFrom('a', 'b', 'c');
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 2 },
    fc.constantFrom(null, true, 0, 1, 2.5, '', 'a', 'ab'),
    fc.array(tie('value'), { maxLength: 3 }),
    fc.dictionary(name, tie('value'), { noNullPrototype: true }),
  ),
}));
const { schema } = fc.letrec((tie) => {
  const list = fc.array(tie('schema'), { minLength: 1, maxLength: 2 });
  const leaves = {
    type: fc.constantFrom('object', 'array', 'string', 'integer', ['number', 'null']),
    required: fc.uniqueArray(name),
    enum: fc.constant([0, 'a', {}]),
    minimum: fc.constant(1),
    maxLength: fc.constant(1),
    minItems: fc.constant(1),
    uniqueItems: fc.boolean(),
    pattern: fc.constantFrom('^a$', 'b'),
  };
  const branches = {
    properties: fc.dictionary(name, tie('schema')),
    patternProperties: fc.dictionary(fc.constant('^[ab]'), tie('schema')),
    ...Object.fromEntries(['allOf', 'anyOf', 'oneOf'].map((keyword) => [keyword, list])),
    ...Object.fromEntries(
      ['items', 'contains', 'not', 'additionalProperties'].map((keyword) => [keyword, tie('schema')]),
    ),
  };
  const some = (keywords) =>
    fc
      .subarray(Object.keys(keywords), { maxLength: 2 })
      .chain((keys) => fc.record(Object.fromEntries(keys.map((key) => [key, keywords[key]]))));
  const conditional = fc.record(Object.fromEntries(['if', 'then', 'else'].map((keyword) => [keyword, some(leaves)])));
  return {
    schema: fc.oneof(
      { maxDepth: 3 },
      some(leaves),
      fc.boolean(),
      conditional,
      some({ ...leaves, ...branches }),
      some(branches),
    ),
  };
});

test('agrees with Ajv on generated schemas', async () => {
  const ajv = new Ajv2020({ strict: false, validateSchema: false, code: { optimize: false } });
  const agrees = fc.property(schema, fc.array(value, { minLength: 8, maxLength: 8 }), (generated, values) => {
    const fits = ajv.compile(generated);
    for (const args of values) expect(validateArguments(generated, args).length === 0).toBe(fits(args));
  });
  await fc.assert(agrees, { seed: 1, numRuns: 400 });
});

test('never throws, whatever stands where a keyword belongs', async () => {
  const keyword = fc.constantFrom(
    ...'type enum const format pattern required properties patternProperties items prefixItems anyOf oneOf allOf not if $ref multipleOf minimum contains propertyNames dependentRequired'.split(
      ' ',
    ),
  );
  const junk = fc.dictionary(keyword, fc.oneof(fc.jsonValue({ maxDepth: 2 }), schema));
  await fc.assert(
    fc.property(junk, fc.jsonValue({ maxDepth: 2 }), (generated, args) =>
      Array.isArray(validateArguments(generated, args)),
    ),
    { seed: 1, numRuns: 500 },
  );
});

test("patterns match as the runtime's own engine does, but a lookahead is not checked", async () => {
  const piece = fc.constantFrom(
    ...'a b . \\d \\b \\. [ab] [^a] [\\]] \\p{L} \\u{1F339} ( ) ) (?: (?= (?! (?<n> | ^ $ * + ? *? {2} {1,2} {0,}'.split(
      ' ',
    ),
  );
  const text = fc.string({ unit: fc.constantFrom('a', 'b', '1', '.', ' ', ']', '🌹'), maxLength: 6 });
  const compiles = (source) => {
    try {
      return Boolean(new RegExp(source, 'u'));
    } catch {
      return false;
    }
  };
  const source = fc
    .array(piece, { maxLength: 8 })
    .map((pieces) => pieces.join(''))
    .filter(compiles);
  const agrees = fc.property(source, text, (pattern, subject) => {
    // Left to search by itself, V8 also tries the middle of a surrogate pair.
    const matched = new RegExp(`^.*?(?:${pattern})`, 'u').test(subject);
    const expected = /\(\?[=!]/.test(pattern) ? undefined : matched;
    expect(matchesPattern(pattern, subject, new Budget(100_000))).toBe(expected);
  });
  await fc.assert(agrees, { seed: 1, numRuns: 3000 });
});
