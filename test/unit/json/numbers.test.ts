import * as fc from 'fast-check';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { maskCredentials, readFrameMessage, unknownMethodReply } from '../../../workers/core/embedded/messages.ts';
import { isObject, withDoubles } from '../../../workers/core/json.ts';
import { fromJson, toJson } from '../../../workers/core/json-text.ts';
import { compareNumbers, ExactNumber, isInteger, isNumber, readNumber } from '../../../workers/core/numbers.ts';
import { validateArguments } from '../../../workers/core/schema/validate.ts';
import { issuesOf, tellIssue } from '../../../workers/core/ucp/models/issues.ts';
import { integer, object, text } from '../../../workers/core/ucp/models/parts.ts';
import { formatMoney } from '../../../workers/core/ucp/money.ts';

const LONG = [
  '820982911946154508',
  '-9007199254740993',
  '0.1234567890123456789012',
  '1e400',
  '-1.5E-400',
  `1${'0'.repeat(21)}`,
];
const integers = fc.bigInt(-(10n ** 30n), 10n ** 30n);

afterEach(() => vi.unstubAllGlobals());

describe.each(['with', 'without'])('%s JSON.rawJSON', (mode) => {
  const roundTrip = (text: string): string => {
    if (mode === 'without') vi.stubGlobal('JSON', { parse: JSON.parse, stringify: JSON.stringify });
    return toJson(fromJson(text));
  };

  test.each(LONG)('%s comes back as it was written, wherever it stands', (number) => {
    for (const text of [number, `[${number},1]`, `{"__proto__":${number},"a\\"":{"b":[":${number}\\\\",${number}]}}`]) {
      expect(roundTrip(text)).toBe(text);
    }
  });

  test('any integer comes back beside any other JSON', () => {
    const property = fc.property(fc.json(), integers, (json, integer) => {
      expect(roundTrip(`[${json},\n ${integer}]`)).toBe(`[${JSON.stringify(JSON.parse(json))},${integer}]`);
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });
});

test('a number that a double holds stays a plain one', () => {
  const text = '[9007199254740991, 0.30000000000000004, 19.990000000000000000, 1.7976931348623157e308, 0e999]';
  expect(fromJson(text)).toStrictEqual(JSON.parse(text));
});

test('what the platform refuses is refused, and what it reads is read alike', () => {
  const pieces = fc.constantFrom(...'{}[]:,"\\-+.e0 ', '"a"', ...LONG);
  const read = (parse: () => unknown): unknown => {
    try {
      return JSON.stringify(parse(), (_, value) => (isNumber(value) ? 0 : value));
    } catch (error) {
      return error instanceof SyntaxError;
    }
  };
  const property = fc.property(fc.array(pieces, { maxLength: 7 }), (parts) => {
    const text = parts.join('');
    expect(read(() => withDoubles(fromJson(text)))).toBe(read(() => JSON.parse(text)));
  });
  fc.assert(property, { seed: 1, numRuns: 5000, examples: [[['{', '1e400', ' ', ':', '0', '}']]] });
});

test('a deep document and a very long number are read', () => {
  expect(fromJson(`${'['.repeat(50_000)}1e400${']'.repeat(50_000)}`)).toHaveLength(1);
  const long = `1.${'0'.repeat(1_000_000)}1`;
  expect(toJson(fromJson(long))).toBe(long);
});

test('a replacer is given the number itself, and may keep or replace it', () => {
  const hide = (key: string, value: unknown): unknown => (key === 'pan' && isNumber(value) ? 'hidden' : value);
  expect(toJson(fromJson('{"pan":6011000990139424123,"id":1e400}'), hide, 1)).toBe(
    '{\n "pan": "hidden",\n "id": 1e400\n}',
  );
});

test('as money, and in what a model of the protocol reports, it keeps its digits', () => {
  const amounts = ['9007199254740993', '19.989999999999998', '1e400'].map(readNumber);
  expect(amounts.map((amount) => formatMoney(amount, 'JPY'))).toEqual([
    '¥9,007,199,254,740,993',
    '¥19.99',
    '1e400 JPY',
  ]);
  const model = object({ count: integer(0), id: text, buyer: object({}) });
  expect(issuesOf(model, fromJson('{"count":1e400,"id":9007199254740993,"buyer":1e400}')).map(tellIssue)).toEqual([
    '$.id must be a string, not 9007199254740993',
    '$.buyer must be an object, not 1e400',
  ]);
});

test.each([
  ['{"enum":[9007199254740993]}', '9007199254740993.0', '9007199254740992'],
  ['{"const":[1e400]}', '[10e399]', '[1e401]'],
  ['{"uniqueItems":true}', '[9007199254740993,9007199254740992]', '[1e400,1e400]'],
  ['{"type":"integer"}', '1e400', '1.0000000000000000001'],
  ['{"exclusiveMinimum":0}', '1e-400', '-1e-400'],
  ['{"type":["number"],"minProperties":1}', '1e400', '{}'],
])('the schema %s takes %s and not %s', (schema, good, bad) => {
  const counts = [good, bad].map((value) => validateArguments(fromJson(schema), fromJson(value)).length);
  expect(counts).toEqual([0, 1]);
});

test('an embedded checkout that posts text is answered under its own id', () => {
  const message = readFrameMessage('{"jsonrpc":"2.0","id":9007199254740993,"method":"ec.ready"}');
  expect(toJson(maskCredentials(unknownMethodReply(message.id)))).toContain('"id":9007199254740993');
});

test('it is a number and no object, and is compared by its digits', () => {
  expect(LONG.map(readNumber).map((n) => [n instanceof ExactNumber, isNumber(n), isObject(n)].join())).toEqual(
    LONG.map(() => 'true,true,false'),
  );
  expect(LONG.map(readNumber).map(isInteger)).toEqual([true, true, false, true, false, true]);
  const property = fc.property(integers, fc.bigInt(-2n, 2n), (integer, step) => {
    const order = compareNumbers(readNumber(`${integer + step}0e-1`), readNumber(`${integer}`));
    expect(Math.sign(order) + 0).toBe(Math.sign(Number(step)));
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
