import { asArray, asObject, isObject, type JsonObject, jsonPath } from '../json.ts';
import { clip } from '../text.ts';
import { brokenAssertions } from './assertions.ts';
import { Budget } from './budget.ts';
import { resolveRef } from './refs.ts';
import { fitsType, nameTypes, typeOfValue, typesOf } from './types.ts';

export interface ArgumentError {
  /** The field, such as `$.checkout.line_items[0].quantity`. */
  path: string;
  /** The rest of a sentence that starts with the field: "is required", "must be an integer, not a string". */
  message: string;
  /** The schema's `required` names the field, and it is absent. */
  missing?: true;
}

/** Undefined when the pattern could not be checked. */
export type PatternTest = (source: string, text: string, budget: Budget) => boolean | undefined;

type Path = readonly (string | number)[];
interface ValidationError extends Omit<ArgumentError, 'path'> {
  at: Path;
  /** The types that would have fitted, when that is what is wrong. */
  wanted?: string[];
}

interface Walk {
  root: unknown;
  budget: Budget;
  matchesPattern: PatternTest;
  depth: number;
  /** Counts what could not be checked. `not`, `if` and `oneOf` draw no conclusion from a subschema that raised it. */
  doubts: number;
}

const STEPS = 200_000;
const STEPS_PER_VISIT = 4;
const MAX_DEPTH = 200;
const MAX_ERRORS = 20;
const UNCHECKED = ['unevaluatedProperties', 'unevaluatedItems', 'dependencies', '$dynamicRef', '$recursiveRef'];

/**
 * Where arguments do not fit a store's schema. The schema is untrusted, so the walk is ours and pays for each step;
 * what is malformed, remote or too costly to check passes, since the store has the last word anyway.
 */
export function findErrors(schema: unknown, args: unknown, matcher: PatternTest): ArgumentError[] {
  const walk: Walk = { root: schema, budget: new Budget(STEPS), matchesPattern: matcher, depth: 0, doubts: 0 };
  const errors = check(schema, args, [], walk).map(({ at, wanted: _, ...error }) => ({ path: jsonPath(at), ...error }));
  return [...new Map(errors.map((error) => [`${error.path} ${error.message}`, error])).values()];
}

function check(schema: unknown, value: unknown, at: Path, walk: Walk): ValidationError[] {
  if (value === undefined || schema === undefined || schema === true) return [];
  if (schema === false) return [{ at, message: 'is not a field that this tool takes' }];
  if (!isObject(schema) || walk.depth >= MAX_DEPTH || !walk.budget.spend(STEPS_PER_VISIT)) return doubt(walk);
  const wanted = typesOf(schema);
  if (wanted.length > 0 && !fitsType(value, wanted) && !(value === null && schema.nullable === true)) {
    return [wrongType(at, wanted, value)];
  }
  if (UNCHECKED.some((keyword) => keyword in schema)) doubt(walk);
  walk.depth++;
  const errors = [
    ...checkValue(schema, value, at, walk),
    ...(isObject(value) ? checkFields(schema, value, at, walk) : []),
    ...(Array.isArray(value) ? checkItems(schema, value, at, walk) : []),
    ...checkCombinations(schema, value, at, walk),
  ];
  walk.depth--;
  return errors.slice(0, MAX_ERRORS);
}

function doubt(walk: Walk): ValidationError[] {
  walk.doubts++;
  return [];
}

function wrongType(at: Path, wanted: string[], value: unknown): ValidationError {
  return { at, wanted, message: `must be ${nameTypes(wanted)}, not ${nameTypes([typeOfValue(value)])}` };
}

/** Maps a list whose length the store or the caller chose, for as long as the budget lasts. */
function each<Item, Found>(items: Item[], walk: Walk, find: (item: Item, index: number) => Found[]): Found[] {
  if (walk.budget.spend(items.length)) return items.flatMap(find);
  doubt(walk);
  return [];
}

/** Undefined when the answer rests on something that could not be checked. */
function fits(schema: unknown, value: unknown, walk: Walk): boolean | undefined {
  const { doubts } = walk;
  if (check(schema, value, [], walk).length > 0) return false;
  return walk.doubts === doubts ? true : undefined;
}

function matches(pattern: string, text: string, walk: Walk): boolean | undefined {
  const matched = walk.matchesPattern(pattern, text, walk.budget);
  if (matched === undefined) doubt(walk);
  return matched;
}

function checkValue(schema: JsonObject, value: unknown, at: Path, walk: Walk): ValidationError[] {
  const messages = brokenAssertions(schema, value, walk.budget);
  const { pattern } = schema;
  if (typeof pattern === 'string' && typeof value === 'string' && matches(pattern, value, walk) === false) {
    messages.push(`must match the pattern ${clip(pattern, 120)}`);
  }
  return messages.flatMap((message) => (message === null ? doubt(walk) : [{ at, message }]));
}

function checkFields(schema: JsonObject, value: JsonObject, at: Path, walk: Walk): ValidationError[] {
  const requireAll = (names: unknown, error: Omit<ValidationError, 'at'>): ValidationError[] =>
    each(asArray(names), walk, (name) =>
      typeof name === 'string' && own(value, name) === undefined ? [{ at: [...at, clip(name)], ...error }] : [],
    );
  const checkField = (key: string): ValidationError[] => {
    const field = [...at, clip(key)];
    return [
      ...schemasFor(key, schema, walk).flatMap((subschema) => check(subschema, value[key], field, walk)),
      ...(fits(schema.propertyNames, key, walk) === false ? [{ at: field, message: 'is not an allowed name' }] : []),
      ...requireAll(own(schema.dependentRequired, key), { message: `is required when ${clip(key, 60)} is given` }),
      ...check(own(schema.dependentSchemas, key), value, at, walk),
    ];
  };
  return [
    ...requireAll(schema.required, { message: 'is required', missing: true }),
    ...each(Object.keys(value), walk, checkField),
  ];
}

function own(holder: unknown, key: string): unknown {
  return isObject(holder) && Object.hasOwn(holder, key) ? holder[key] : undefined;
}

function schemasFor(key: string, schema: JsonObject, walk: Walk): unknown[] {
  const { doubts } = walk;
  const patterns = walk.budget.exhausted ? [] : Object.entries(asObject(schema.patternProperties));
  const schemas = each(patterns, walk, ([pattern, subschema]) => (matches(pattern, key, walk) ? [subschema] : []));
  const declared = own(schema.properties, key);
  if (declared !== undefined) return [declared, ...schemas];
  return schemas.length > 0 || walk.doubts > doubts ? schemas : [schema.additionalProperties];
}

function checkItems(schema: JsonObject, items: unknown[], at: Path, walk: Walk): ValidationError[] {
  const [leading, rest] = Array.isArray(schema.items)
    ? [schema.items, schema.additionalItems]
    : [asArray(schema.prefixItems), schema.items];
  const errors = each(items, walk, (item, index) => check(leading[index] ?? rest, item, [...at, index], walk));
  if (schema.contains === undefined) return errors;
  if ('minContains' in schema || 'maxContains' in schema) return [...errors, ...doubt(walk)];
  const candidates = each(items, walk, (item) => (fits(schema.contains, item, walk) === false ? [] : [item]));
  if (candidates.length > 0 || walk.budget.exhausted) return errors;
  return [...errors, { at, message: 'lacks an item of the kind that the schema asks for' }];
}

function checkCombinations(schema: JsonObject, value: unknown, at: Path, walk: Walk): ValidationError[] {
  const { $ref } = schema;
  const parts = each(asArray(schema.allOf), walk, (part) => [part]);
  if (typeof $ref === 'string') parts.push((walk.budget.spend($ref.length / 8) && resolveRef(walk.root, $ref)) ?? null);
  const condition = schema.if === undefined ? undefined : fits(schema.if, value, walk);
  if (condition !== undefined) parts.push(condition ? schema.then : schema.else);
  if (walk.budget.exhausted) return doubt(walk);
  const forbidden = schema.not !== undefined && fits(schema.not, value, walk);
  return [
    ...parts.flatMap((part) => check(part, value, at, walk)),
    ...checkChoice(asArray(schema.anyOf), false, value, at, walk),
    ...checkChoice(asArray(schema.oneOf), true, value, at, walk),
    ...(forbidden ? [{ at, message: 'has a form that the schema rules out' }] : []),
  ];
}

function checkChoice(branches: unknown[], exclusive: boolean, value: unknown, at: Path, walk: Walk): ValidationError[] {
  const { doubts } = walk;
  const results = each(branches, walk, (branch) => [check(branch, value, at, walk)]);
  const fitting = results.filter((errors) => errors.length === 0).length;
  if (exclusive && fitting > 1 && walk.doubts === doubts) {
    return [{ at, message: `fits ${fitting} of the schema's alternatives, and must fit exactly one` }];
  }
  if (fitting > 0 || results.length === 0) return [];
  // The branch that the caller most likely meant: the right type, and the least wrong with it.
  const typesWanted = ([first]: ValidationError[]): string[] => (first?.at === at && first.wanted) || [];
  const [closest] = results.filter((errors) => typesWanted(errors).length === 0).sort((a, b) => a.length - b.length);
  return closest ?? [wrongType(at, [...new Set(results.flatMap(typesWanted))], value)];
}
