import { validate } from '@cfworker/json-schema';
import type { JsonObject } from '../json.ts';
import { isContainer, mapLeaves } from '../json.ts';
import { toJson } from '../json-text.ts';
import { canonical, compareNumbers, ExactNumber, isNumber, type JsonNumber, nearestDouble } from '../numbers.ts';
import { clip, plural } from '../text.ts';
import type { Budget } from './budget.ts';

/** A keyword that judges a value by itself, with no subschema. */
interface Assertion {
  /** Whether the store gave the keyword a value that makes sense. */
  usable(limit: unknown): boolean;
  explain(limit: unknown): string;
  /** In place of the library's judgement, which knows only doubles. Undefined when it cannot be told. */
  holds?(value: unknown, limit: unknown): boolean | undefined;
}

// The library's other formats, `url` above all, can backtrack for minutes.
const FORMATS = new Map([
  ['date', 'a date such as 2030-01-31'],
  ['date-time', 'a date and time such as 2030-01-31T09:00:00Z'],
  ['time', 'a time such as 09:00:00Z'],
  ['duration', 'a duration such as P3D'],
  ['email', 'an email address'],
  ['hostname', 'a host name'],
  ['ipv4', 'an IPv4 address'],
  ['ipv6', 'an IPv6 address'],
  ['uri', 'an absolute URL'],
  ['uuid', 'a UUID'],
]);
const LONGEST_FORMATTED = 4096;
const CHARACTERS_PER_STEP = 16;

const show = (value: unknown): string => clip(toJson(value), 160);
const bound = (explain: (limit: number) => string): Assertion => ({
  usable: Number.isFinite,
  explain: (limit) => explain(Number(limit)),
});

const range = (words: string, accepts: (order: number) => boolean): Assertion => ({
  usable: isNumber,
  explain: (limit) => `must be ${words} ${show(limit)}`,
  holds: (value, limit) => !isNumber(value) || accepts(compareNumbers(value, limit as JsonNumber)),
});
const equality = (keyword: string): Pick<Assertion, 'holds'> => ({
  holds: (value, limit) => byLibrary(keyword, comparable(value), comparable(limit)),
});

const ASSERTIONS = Object.entries<Assertion>({
  const: { usable: () => true, explain: (value) => `must be ${show(value)}`, ...equality('const') },
  enum: { usable: Array.isArray, explain: (values) => `must be one of ${show(values)}`, ...equality('enum') },
  format: { usable: (name) => FORMATS.has(name as string), explain: (name) => `must be ${FORMATS.get(String(name))}` },
  uniqueItems: {
    usable: (unique) => typeof unique === 'boolean',
    explain: () => 'must not hold the same item twice',
    ...equality('uniqueItems'),
  },
  minimum: range('at least', (order) => order >= 0),
  maximum: range('at most', (order) => order <= 0),
  exclusiveMinimum: range('more than', (order) => order > 0),
  exclusiveMaximum: range('less than', (order) => order < 0),
  multipleOf: {
    usable: (step) => typeof step === 'number' && step > 0,
    explain: (step) => `must be a multiple of ${step}`,
    holds: (value, step) => (value instanceof ExactNumber ? undefined : byLibrary('multipleOf', value, step)),
  },
  minLength: bound((limit) => `must have at least ${plural(limit, 'character')}`),
  maxLength: bound((limit) => `must have at most ${plural(limit, 'character')}`),
  minItems: bound((limit) => `must have at least ${plural(limit, 'item')}`),
  maxItems: bound((limit) => `must have at most ${plural(limit, 'item')}`),
  minProperties: bound((limit) => `must have at least ${plural(limit, 'field')}`),
  maxProperties: bound((limit) => `must have at most ${plural(limit, 'field')}`),
});

/** How a value breaks the schema's own assertions. Null stands for one that could not be checked. */
export function brokenAssertions(schema: JsonObject, value: unknown, budget: Budget): (string | null)[] {
  const broken: (string | null)[] = [];
  for (const [keyword, { usable, explain, holds }] of ASSERTIONS) {
    const limit = schema[keyword];
    if (limit === undefined) continue;
    const tooLong = keyword === 'format' && typeof value === 'string' && value.length > LONGEST_FORMATTED;
    const canCheck = !tooLong && usable(limit) && budget.spend(costOf(keyword, limit, value));
    const held = canCheck ? (holds ?? byLibrary.bind(null, keyword))(value, limit) : undefined;
    if (!held) broken.push(held === false ? explain(limit) : null);
  }
  return broken;
}

function byLibrary(keyword: string, value: unknown, limit: unknown): boolean {
  return validate(isNumber(value) ? nearestDouble(value) : value, { [keyword]: limit }, '2020-12', {}).valid;
}

/** Numbers of one value become equal, however they were written, and no others do. */
function comparable(value: unknown): unknown {
  return mapLeaves(value, (leaf) => (isNumber(leaf) ? `\0${canonical(leaf)}` : leaf));
}

function costOf(keyword: string, limit: unknown, value: unknown): number {
  const steps = (member: unknown): number => Math.ceil(toJson(member).length / CHARACTERS_PER_STEP);
  if (keyword === 'uniqueItems' && Array.isArray(value)) return value.length * steps(value);
  if (keyword === 'enum' && Array.isArray(limit) && isContainer(value)) {
    return steps(limit) + limit.length * steps(value);
  }
  return steps(limit) + steps(value);
}
