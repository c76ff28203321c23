import { validate } from '@cfworker/json-schema';
import type { JsonObject } from '../json.ts';
import { clip, plural } from '../text.ts';
import type { Budget } from './budget.ts';

/** A keyword that judges a value by itself, with no subschema. */
interface Assertion {
  /** Whether the store gave the keyword a value that makes sense. */
  usable(limit: unknown): boolean;
  explain(limit: unknown): string;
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

const show = (value: unknown): string => clip(JSON.stringify(value), 160);
const bound = (explain: (limit: number) => string): Assertion => ({
  usable: Number.isFinite,
  explain: (limit) => explain(Number(limit)),
});

const ASSERTIONS = Object.entries<Assertion>({
  const: { usable: () => true, explain: (value) => `must be ${show(value)}` },
  enum: { usable: Array.isArray, explain: (values) => `must be one of ${show(values)}` },
  format: { usable: (name) => FORMATS.has(name as string), explain: (name) => `must be ${FORMATS.get(String(name))}` },
  uniqueItems: { usable: (unique) => typeof unique === 'boolean', explain: () => 'must not hold the same item twice' },
  minimum: bound((limit) => `must be at least ${limit}`),
  maximum: bound((limit) => `must be at most ${limit}`),
  exclusiveMinimum: bound((limit) => `must be more than ${limit}`),
  exclusiveMaximum: bound((limit) => `must be less than ${limit}`),
  multipleOf: {
    usable: (step) => typeof step === 'number' && step > 0,
    explain: (step) => `must be a multiple of ${step}`,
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
  for (const [keyword, { usable, explain }] of ASSERTIONS) {
    const limit = schema[keyword];
    if (limit === undefined) continue;
    const tooLong = keyword === 'format' && typeof value === 'string' && value.length > LONGEST_FORMATTED;
    if (tooLong || !usable(limit) || !budget.spend(costOf(keyword, limit, value))) broken.push(null);
    else if (!validate(value, { [keyword]: limit }, '2020-12', {}).valid) broken.push(explain(limit));
  }
  return broken;
}

function costOf(keyword: string, limit: unknown, value: unknown): number {
  const steps = (member: unknown): number => Math.ceil(JSON.stringify(member).length / CHARACTERS_PER_STEP);
  if (keyword === 'uniqueItems' && Array.isArray(value)) return value.length * steps(value);
  if (keyword === 'enum' && Array.isArray(limit) && typeof value === 'object') {
    return steps(limit) + limit.length * steps(value);
  }
  return steps(limit) + steps(value);
}
