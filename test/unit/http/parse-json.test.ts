import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeBytes } from '../../../workers/core/http/decode.ts';
import { parseJson } from '../../../workers/core/http/parse-json.ts';

const nested = (depth: number) => '['.repeat(depth) + ']'.repeat(depth);

test('agrees with JSON.parse on valid JSON', () => {
  const property = fc.property(fc.json(), (text) => {
    expect(parseJson(text)).toEqual({ ok: true, value: JSON.parse(text), warnings: [] });
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test('never throws on damaged JSON', () => {
  const property = fc.property(fc.json(), fc.nat(), fc.string({ unit: 'binary', maxLength: 3 }), (text, at, junk) => {
    const cut = at % text.length;
    const parsed = parseJson(text.slice(0, cut) + junk + text.slice(cut + 1));
    return parsed.ok || (parsed.reason === 'syntax' && parsed.line >= 1 && parsed.column >= 1);
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test('bounds depth and values at the limit, and ignores brackets in strings', () => {
  expect(parseJson(nested(128)).ok).toBe(true);
  expect(parseJson(nested(129))).toMatchObject({ reason: 'limit', failure: { code: 'reply_too_large' } });
  expect(parseJson(`Warning: x\n${nested(100_000)}`)).toMatchObject({ reason: 'limit' });
  expect(parseJson(JSON.stringify(Array(249_999).fill([]))).ok).toBe(true);
  expect(parseJson(JSON.stringify(Array(250_000).fill(0)))).toMatchObject({ reason: 'limit' });
  expect(parseJson(JSON.stringify(['\\', `"${nested(200)}`])).ok).toBe(true);
});

test.each([
  ['\ufeff{"a":1}', 'byte_order_mark'],
  ['<br />\n<b>Warning</b>:  Undefined key [x] in {closure} on line <b>3</b><br />\n{"a":1}', 'text_around_json'],
  ['\nDeprecated: old call in index.php on line 2\n{"a":1}', 'text_around_json'],
  ['{"a":1}\n<!-- cached in 0.2 s -->', 'text_around_json'],
])('recovers %j with a warning', (text, code) => {
  expect(parseJson(text)).toMatchObject({ ok: true, value: { a: 1 }, warnings: [{ code }] });
});

test.each([
  ['{\n  "a": 1,\n}', 3, 1],
  ['{\r\n  "a": 1\r\n  "b": 2\r\n}', 3, 3],
  ['\ufeff{"a": tru}', 1, 7],
  ['{"list": [\n{"b":1}', 2, 8],
  ['// note\n{}', 1, 1],
  ['<!doctype html><p>Notice</p><script type="application/ld+json">{"a":1}</script>', 1, 1],
])('finds the error in %j', (text, line, column) => {
  expect(parseJson(text)).toMatchObject({ reason: 'syntax', line, column });
});

test.each([
  ['```json\n{}\n```', 'code fence'],
  ["{'a': 1}", 'double quotes'],
  ['{"a": NaN}', 'bare words'],
])('names the habit behind %j', (text, words) => {
  expect(parseJson(text)).toMatchObject({ message: expect.stringContaining(words) });
});

test('keeps a __proto__ key as data', () => {
  const parsed = parseJson('{"__proto__":{"polluted":true}}');
  expect(parsed.ok && Object.keys(parsed.value as object)).toEqual(['__proto__']);
});

test('decodes as the byte order mark says, else as UTF-8, and reports bad UTF-8', () => {
  const text = '\ufeff{"é":"\ufffd"}';
  expect(decodeBytes(Buffer.from(text, 'utf16le'))).toEqual({ text, flaw: 'UTF-16' });
  expect(decodeBytes(Buffer.from(text, 'utf16le').swap16())).toEqual({ text, flaw: 'UTF-16' });
  expect(decodeBytes(Buffer.from(text))).toEqual({ text });
  expect(decodeBytes(Buffer.from(text.slice(1)))).toEqual({ text: text.slice(1) });
  expect(decodeBytes(Buffer.from('{}', 'utf16le'))).toEqual({ text: '{\0}\0' });
  expect(decodeBytes(Buffer.from('"é"', 'latin1'))).toEqual({ text: '"\ufffd"', flaw: 'invalid UTF-8' });
});
