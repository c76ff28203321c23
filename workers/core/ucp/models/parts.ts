import { z } from 'zod';
import { isObject, type JsonObject } from '../../json.ts';
import { toJson } from '../../json-text.ts';
import { isDated, isReverseDomain } from '../profile/names.ts';
import type { Version } from '../versions.ts';
import { isDate, isDateTime, isUri } from './formats.ts';
import type { IssueCode } from './issues.ts';
import { holding } from './sketch.ts';

// The vocabulary that the models are written in.

export type Shape = Record<string, z.ZodType>;
export type Context = z.RefinementCtx;

/** A version, and which releases' changes it includes. */
export interface Era {
  version: Version;
  january23: boolean;
  april: boolean;
  august: boolean;
}

export function eraOf(version: Version): Era {
  return {
    version,
    january23: version >= '2026-01-23',
    april: version >= '2026-04-08',
    august: version >= '2026-08-25',
  };
}

export const text = z.string();
export const texts = list(text);
export const flag = z.boolean();
export const anyObject = z.looseObject({});
export const uri = text.refine(isUri, 'must be an absolute URL, with spaces and other such characters percent-encoded');
export const date = text.refine(isDate, 'must be a date such as 2026-08-25');
export const dateTime = text.refine(
  isDateTime,
  'must be an RFC 3339 time with an offset, such as 2026-08-25T12:00:00Z',
);
export const dated = text.refine(isDated, 'must be a version of the form YYYY-MM-DD');
export const currencyCode = text.regex(/^[A-Z]{3}$/, 'must be an ISO 4217 code in capitals, such as USD');

export function integer(min = -Infinity, max = Infinity): z.ZodNumber {
  return z
    .number()
    .refine(Number.isInteger, { message: 'must be a whole number', params: { code: 'not_integer' } })
    .min(min)
    .max(max);
}

/** From 2026-08-25, amounts and quantities must be exact in a double. */
export function exactInteger(era: Era, min = -Infinity): z.ZodNumber {
  return era.august ? integer(Math.max(min, Number.MIN_SAFE_INTEGER), Number.MAX_SAFE_INTEGER) : integer(min);
}

export function reverseDomain(era: Era): z.ZodString {
  return text.refine(
    (name) => isReverseDomain(name, era.version),
    'must be a reverse-domain name, like com.example.pay',
  );
}

/** An open object: its required members, then its optional ones. */
export function object(required: Shape, optional: Shape = {}): z.ZodObject {
  const loosened = Object.entries(optional).map(([name, model]) => [name, model.optional()]);
  return z.looseObject({ ...Object.fromEntries(loosened), ...required });
}

/** The members that exist only under a condition, for spreading into a shape. */
export function when(condition: boolean, shape: Shape): Shape {
  return condition ? shape : {};
}

export function allText(...names: string[]): Shape {
  return Object.fromEntries(names.map((name) => [name, text]));
}

/** A list or a map is read no further once it has this many issues, since each costs far more memory than its cause. */
const ENOUGH_ISSUES = 100;

export function list(item: z.ZodType, min = 0): z.ZodArray {
  const model = z
    .array(z.unknown())
    .min(min)
    .superRefine((items, context) => {
      let found = 0;
      for (let index = 0; index < items.length && found < ENOUGH_ISSUES; index++)
        found += also(context, item, items[index], [index]);
    });
  return holding({ item }, model);
}

export function distinct(model: z.ZodArray): z.ZodArray {
  const isDistinct = (items: unknown[]): boolean => new Set(items.map((item) => toJson(item))).size === items.length;
  return holding({ same: model }, model.refine(isDistinct, 'must not repeat a value'));
}

/** Holds a value to one more model, from inside a refinement. Gives the number of issues. */
export function also(context: Context, model: z.ZodType, value: unknown, path: PropertyKey[] = []): number {
  const issues = model.safeParse(value, { reportInput: true }).error?.issues ?? [];
  for (const issue of issues) {
    context.addIssue({ ...issue, path: [...path, ...issue.path], continue: true } as z.core.$ZodRawIssue);
  }
  return issues.length;
}

/** Adds a rule over an object's members. Unlike a refinement, it runs whatever else is wrong with the object. */
export function ruled(model: z.ZodType, rule: (value: JsonObject, context: Context) => void): z.ZodType {
  const checked = z
    .unknown()
    .nonoptional()
    .superRefine((value, context) => {
      also(context, model, value);
      if (isObject(value)) rule(value, context);
    });
  return holding({ same: model }, checked);
}

/** An object held to a further model that depends on what it says, such as its `type`. */
export function depending(model: z.ZodType, pick: (value: JsonObject) => z.ZodType | false | undefined): z.ZodType {
  return ruled(model, (value, context) => {
    const further = pick(value);
    if (further) also(context, further, value);
  });
}

/** A map. Zod's own skips a bad key's value and a key named `__proto__`; an inspector has to see both. */
export function dictionary(key: z.ZodType, value: z.ZodType): z.ZodType {
  const model = ruled(anyObject, (members, context) => {
    let found = 0;
    for (const [name, member] of Object.entries(members)) {
      const problem = key.safeParse(name).error?.issues[0]?.message;
      if (problem) addIssue(context, `is a key that ${problem}`, [name]);
      found += also(context, value, member, [name]) + (problem ? 1 : 0);
      if (found >= ENOUGH_ISSUES) break;
    }
  });
  return holding({ member: value }, model);
}

export function addIssue(context: Context, message: string, path: PropertyKey[] = [], code?: IssueCode): void {
  context.addIssue({ code: 'custom', message, path, params: { code }, continue: true });
}

/** Builds each model once, when it is first needed. */
export function memoized<Key extends unknown[]>(build: (...key: Key) => z.ZodType): (...key: Key) => z.ZodType {
  const built = new Map<string, z.ZodType>();
  return (...key) => {
    const model = built.get(key.join()) ?? build(...key);
    built.set(key.join(), model);
    return model;
  };
}
