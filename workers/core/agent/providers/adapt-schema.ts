import { asArray, asObject, asString, isObject, type JsonObject } from '../../json.ts';
import { toJson } from '../../json-text.ts';
import { isNumber } from '../../numbers.ts';
import { Budget } from '../../schema/budget.ts';
import { resolveRef } from '../../schema/refs.ts';
import { typeOfValue, typesOf } from '../../schema/types.ts';
import { clip } from '../../text.ts';

interface Adaptation {
  root: unknown;
  budget: Budget;
  rename(field: string): string;
}

/** The budget is roughly the characters of the copy. */
const CHARACTERS = 100_000;
const CHARACTERS_PER_PART = 40;
const PARTS = 500;
const MAX_DEPTH = 10;
const MAX_MERGE_DEPTH = 16;
const MAX_ENUM = 200;
const COUNTS = { minLength: 'characters', maxLength: 'characters', minItems: 'items', maxItems: 'items' };
/** llama.cpp writes a count out as that many rules of a grammar, and refuses a request in which they reach 2,000. */
const MAX_COUNT = 100;
const MISSPELT_TYPES = new Map([
  ['int', 'integer'],
  ['float', 'number'],
  ['double', 'number'],
  ['bool', 'boolean'],
  ['list', 'array'],
  ['dict', 'object'],
]);

/**
 * A copy of a store's schema that no provider refuses: references written out, combinations merged, one type for each
 * field. It may accept more than the original, which is what the call itself is checked against.
 */
export function adaptSchema(schema: unknown, rename: Adaptation['rename']): JsonObject {
  const adaptation = { root: schema, rename, budget: new Budget(CHARACTERS) };
  const { description: _, ...top } = merged(schema, adaptation, 0);
  return adapt({ ...top, type: 'object' }, adaptation, 0);
}

/** One schema with its reference and its `allOf` folded in. */
function merged(raw: unknown, adaptation: Adaptation, depth: number): JsonObject {
  const schema = typeof raw === 'string' ? { type: raw } : asObject(raw);
  if (depth > MAX_MERGE_DEPTH || adaptation.budget.exhausted) return {};
  if (!adaptation.budget.spend(sizeOf(schema))) return {};
  const { $ref, allOf, ...own } = schema;
  const parts = [
    ...(typeof $ref === 'string' ? [resolveRef(adaptation.root, $ref)] : []),
    ...asArray(allOf).slice(0, PARTS),
  ];
  return [...parts.map((part) => merged(part, adaptation, depth + 1)), own].reduce(combine);
}

/** What a part adds by itself, each time that it is written out. */
function sizeOf({ properties, description, enum: values, default: usual, required, ...rest }: JsonObject): number {
  const own = [
    Object.keys(asObject(properties)),
    Object.keys(rest),
    description,
    values,
    usual,
    required,
    rest.const,
    rest.pattern,
  ];
  return CHARACTERS_PER_PART + toJson(own).length;
}

function combine(base: JsonObject, more: JsonObject): JsonObject {
  const sum = { ...base, ...more };
  if (isObject(base.properties) && isObject(more.properties)) {
    const both = Object.entries(more.properties).map(([name, field]) => {
      const earlier = Object.hasOwn(asObject(base.properties), name) && asObject(base.properties)[name];
      return [name, earlier ? { allOf: [earlier, field] } : field];
    });
    sum.properties = { ...base.properties, ...Object.fromEntries(both) };
  }
  return { ...sum, required: [...asArray(base.required), ...asArray(more.required)] };
}

function adapt(schema: JsonObject, adaptation: Adaptation, depth: number): JsonObject {
  const branches = [...asArray(schema.anyOf), ...asArray(schema.oneOf)]
    .slice(0, PARTS)
    .map((branch) => merged(branch, adaptation, 0))
    .filter((branch) => branch.type !== 'null');
  const { anyOf: _any, oneOf: _one, ...own } = schema;
  const [only] = branches;
  if (depth > 0 && depth < MAX_DEPTH && only && !isObject(own.properties)) {
    if (branches.length === 1) return adapt(combine(only, own), adaptation, depth + 1);
    const typed = branches.map((branch) => adapt({ type: own.type, ...branch }, adaptation, depth + 1));
    return { ...describe(own, []), anyOf: typed };
  }
  const type = typeOf(own);
  if (type === 'object') return { type, ...describe(own, []), ...adaptFields(own, branches, adaptation, depth) };
  if (type !== 'array') return adaptValue(own, type);
  const member = [own.items, own.prefixItems].flat().find(Boolean);
  const items = depth < MAX_DEPTH ? merged(member, adaptation, 0) : {};
  return { ...adaptValue(own, type), items: adapt(items, adaptation, depth + 1) };
}

/** An object takes the fields of all its alternatives, as optional ones. */
function adaptFields(schema: JsonObject, branches: JsonObject[], adaptation: Adaptation, depth: number): JsonObject {
  if (depth >= MAX_DEPTH || adaptation.budget.exhausted) return { properties: {} };
  const fields = new Map([...branches, schema].flatMap(({ properties }) => Object.entries(asObject(properties))));
  const kept = [...fields].filter(([, field]) => field !== false).slice(0, PARTS);
  // Siblings are merged before any is descended into, so that a bomb in one does not starve the others.
  const properties = kept
    .map(([name, field]) => [adaptation.rename(name), merged(field, adaptation, 0)] as const)
    .map(([name, field]) => [name, adapt(field, adaptation, depth + 1)]);
  const wanted = new Set(asArray(schema.required));
  const required = kept.filter(([name]) => wanted.has(name)).map(([name]) => adaptation.rename(name));
  return { properties: Object.fromEntries(properties), ...(required.length > 0 && { required }) };
}

function adaptValue(schema: JsonObject, type: string): JsonObject {
  const isGiven = (keyword: string): boolean => isNumber(schema[keyword]) && Number.isFinite(Number(schema[keyword]));
  const counts = Object.entries(COUNTS).filter(([keyword]) => isGiven(keyword));
  const inWords = counts.filter(([keyword]) => !isSmallCount(schema, keyword));
  const kept = counts.filter((count) => !inWords.includes(count)).map(([keyword]) => keyword);
  const bounds = [...['minimum', 'maximum'].filter(isGiven), ...kept];
  const values = 'const' in schema ? [schema.const] : asArray(schema.enum).filter((value) => value !== null);
  const listable = type === 'string' && values.length <= MAX_ENUM && values.every((value) => typeof value === 'string');
  const notes = [
    ...inWords.map(
      ([keyword, noun]) => `At ${keyword.startsWith('min') ? 'least' : 'most'} ${schema[keyword]} ${noun}.`,
    ),
    values.length > 0 && !listable && `One of ${toJson(values.slice(0, MAX_ENUM))}.`,
    typeof schema.format === 'string' && `Format: ${schema.format}.`,
    typeof schema.pattern === 'string' && `Pattern: ${schema.pattern}`,
    'default' in schema && `Default: ${toJson(schema.default)}.`,
  ];
  return {
    type,
    ...describe(schema, notes),
    ...Object.fromEntries(bounds.map((keyword) => [keyword, schema[keyword]])),
    ...(values.length > 0 && listable && { enum: [...new Set(values)] }),
  };
}

function isSmallCount(schema: JsonObject, keyword: string): boolean {
  const count = Number(schema[keyword]);
  const isBackwards = Number(schema[keyword.replace('max', 'min')]) > Number(schema[keyword.replace('min', 'max')]);
  return Number.isInteger(count) && count >= 0 && count <= MAX_COUNT && !isBackwards;
}

/** What a provider would refuse as a keyword, a model can still read as words. */
function describe(schema: JsonObject, notes: (string | false)[]): JsonObject {
  const sentences = [asString(schema.description), ...notes].flatMap((text) => (text ? clip(text, 1000) : []));
  return sentences.length > 0 ? { description: sentences.join(' ') } : {};
}

function typeOf(schema: JsonObject): string {
  const spelt = asString(schema.type)?.toLowerCase() ?? '';
  const [declared] = [...typesOf(schema), ...typesOf({ type: MISSPELT_TYPES.get(spelt) ?? spelt })];
  if (declared && declared !== 'null') return declared;
  if (isObject(schema.properties)) return 'object';
  if ('items' in schema) return 'array';
  return typeOfValue(schema.const ?? asArray(schema.enum)[0] ?? schema.default ?? '');
}
