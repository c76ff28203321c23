import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { discover } from '../../../workers/core/inspect/discover.ts';
import { changesBetween } from '../../../workers/monitors/changes.ts';
import { fieldsOf } from '../../../workers/monitors/fields.ts';
import { canonicalJson, profileSnapshot, toolsSnapshot } from '../../../workers/monitors/snapshot.ts';
import { testContext } from '../../support/environment.ts';
import { type AnyProfile, soundProfile, specCapability } from '../../support/profiles.ts';

const key = (kid: string, x = `x-of-${kid}`) => ({ kid, kty: 'EC', crv: 'P-256', x, y: 'y' });
const original = () => ({ ...soundProfile(), keys: [key('one'), key('two')] });

async function changesAfter(edit: (profile: AnyProfile) => unknown) {
  const edited = original();
  edit(edited);
  const [before, after] = await Promise.all(
    [original(), edited].map(async (manifest) => profileSnapshot(await discover({ manifest }, testContext()))),
  );
  return changesBetween(before, after);
}

function reversed(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(reversed);
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(
    Object.entries(value)
      .map(([name, member]) => [name, reversed(member)])
      .reverse(),
  );
}

describe('a profile', () => {
  const services = (profile: AnyProfile) => profile.ucp.services['dev.ucp.shopping'];

  it.each<[string, boolean, string, (profile: AnyProfile) => unknown]>([
    ['version_changed', true, 'from 2026-08-25 to 2026-04-08', (p) => (p.ucp.version = '2026-04-08')],
    [
      'endpoint_changed',
      true,
      'to https://shop.example.com/v2',
      (p) => (services(p)[0].endpoint = 'https://shop.example.com/v2'),
    ],
    ['endpoint_removed', true, 'over mcp', (p) => (services(p)[0].transport = 'rest')],
    ['endpoint_added', false, 'over rest', (p) => services(p).push({ ...services(p)[0], transport: 'rest' })],
    ['capability_removed', true, 'dev.ucp.shopping.checkout', (p) => (p.ucp.capabilities = {})],
    [
      'capability_added',
      false,
      'dev.ucp.shopping.cart',
      (p) => (p.ucp.capabilities['dev.ucp.shopping.cart'] = specCapability('2026-08-25')),
    ],
    [
      'endpoint_added',
      false,
      'https://shop.example.com/v2',
      (p) => services(p).push({ ...services(p)[0], endpoint: 'https://shop.example.com/v2' }),
    ],
    ['key_added', false, 'three', (p) => p.keys.push(key('three'))],
    ['key_removed', false, 'two', (p) => p.keys.pop()],
    ['key_removed', true, 'one', (p) => (p.keys = [key('three')])],
    ['key_changed', true, 'one', (p) => (p.keys[0] = key('one', 'other'))],
    ['check_failing', false, 'began to fail', (p) => delete p.ucp.payment_handlers],
  ])('tells of %s (breaking: %s)', async (kind, breaking, words, edit) => {
    expect(await changesAfter(edit)).toContainEqual({ kind, breaking, message: expect.stringContaining(words) });
  });

  it('has not changed when its members or its signing keys are reordered', async () => {
    expect(await changesAfter((p) => Object.assign(p, { ucp: reversed(p.ucp), keys: p.keys.reverse() }))).toEqual([]);
  });

  it('has one canonical text, whatever the order of its members', () => {
    const property = fc.property(fc.jsonValue(), (value) => canonicalJson(reversed(value)) === canonicalJson(value));
    fc.assert(property, { seed: 1 });
  });
});

describe('a tool list', () => {
  const object = (properties: object, required: string[] = []) => ({ type: 'object', properties, required });
  const list = (schemas: Record<string, unknown>) =>
    toolsSnapshot(Object.entries(schemas).map(([name, input_schema]) => ({ name, input_schema })) as never);
  const messages = (before: unknown, after: unknown) =>
    changesBetween(list({ t: before }), list({ t: after })).map(({ message }) => message);

  it('tells of tools added and removed, the breaking change first', () => {
    expect(changesBetween(list({ old: {} }), list({ constructor: {} }))).toMatchObject([
      { kind: 'tool_removed', breaking: true },
      { kind: 'tool_added', breaking: false },
    ]);
  });

  it('finds a newly required field through lists, references and allOf', () => {
    const schema = (required: string[]) => ({
      ...object({ lines: { type: 'array', items: { $ref: '#/$defs/line' } } }),
      $defs: { line: { allOf: [object({ quantity: {} }), { required }] } },
    });
    expect(messages(schema([]), schema(['quantity']))).toEqual(['The tool t now requires lines[].quantity.']);
    expect(messages(schema(['quantity']), schema([]))).toEqual([]);
  });

  it('names a new required object once, and ignores what a new optional one requires', () => {
    const gift = object({ to: {} }, ['to']);
    expect(messages(object({}), object({ gift }))).toEqual([]);
    expect(messages(object({}), object({ gift }, ['gift']))).toEqual(['The tool t now requires gift.']);
  });

  it('stops at a cycle, and gives up on references that multiply', () => {
    expect(fieldsOf(object({ self: { $ref: '#' } }))).toEqual([['self', false, '']]);
    const level = (n: number) =>
      object(Object.fromEntries([...'abcdefgh'].map((c) => [c, { $ref: `#/$defs/${n + 1}` }])));
    expect(fieldsOf({ ...level(0), $defs: Array.from({ length: 9 }, (_, n) => level(n)) })).toBeNull();
  });

  it('is not compared with a check that did not read it', () => {
    expect(changesBetween(list({ t: {} }), {})).toEqual([]);
  });

  it('counts the changes that it has no room to list', () => {
    const many = list(Object.fromEntries(Array.from({ length: 1000 }, (_, n) => [`tool_${n}`, {}])));
    expect(changesBetween(many, list({})).at(-1)).toEqual({
      kind: 'more',
      message: 'And 951 more changes.',
      breaking: true,
    });
  });
});
