import { asArray, asObject, asString, isObject, isSame, type JsonObject } from '../../workers/core/json.ts';
import { isNumber } from '../../workers/core/numbers.ts';
import { resolveRef } from '../../workers/core/schema/refs.ts';
import { typesOf } from '../../workers/core/schema/types.ts';

/** One level of a schema, reduced to what a form needs. Members stay unread until shown, so a cycle costs nothing. */
export interface Shape {
  kind: 'object' | 'array' | 'string' | 'number' | 'boolean' | 'choice' | 'union' | 'any';
  /** The type in a word or two, such as "integer" or "email". */
  typeName: string;
  nullable: boolean;
  title: string | undefined;
  description: string;
  members: Member[];
  items: unknown;
  choices: unknown[];
  alternatives: unknown[];
  /** The schema's `default` or `const`. */
  preset: unknown;
}

export interface Member {
  name: string;
  schema: unknown;
  required: boolean;
}

const MAX_PARTS = 64;
const MAX_MEMBERS = 200;
const MAX_CHOICES = 1000;

function branchesOf(schema: JsonObject): JsonObject[] {
  const branches = asArray(schema.oneOf ?? schema.anyOf)
    .slice(0, MAX_PARTS)
    .map(asObject);
  return branches.filter((branch) => branch.type !== 'null');
}

function admitsNull(schema: JsonObject): boolean {
  const branches = asArray(schema.oneOf ?? schema.anyOf).slice(0, MAX_PARTS);
  return [schema, ...branches].some((each) => typesOf(asObject(each)).includes('null'));
}

/** The schema with all that it includes: its `$ref`, its `allOf`, and the one real branch of "this or null". */
function partsOf(schema: unknown, root: unknown): JsonObject[] {
  const parts = new Set([asObject(schema)]);
  for (const part of parts) {
    const branches = branchesOf(part);
    const referred = typeof part.$ref === 'string' ? resolveRef(root, part.$ref) : undefined;
    const included = [referred, ...asArray(part.allOf).slice(0, MAX_PARTS), branches.length === 1 && branches[0]];
    for (const inner of included) if (isObject(inner) && parts.size < MAX_PARTS) parts.add(inner);
  }
  return [...parts];
}

function membersOf(parts: JsonObject[]): Member[] {
  const required = new Set(parts.flatMap((part) => asArray(part.required)));
  const schemas = new Map<string, unknown[]>();
  for (const [name, schema] of parts.flatMap((part) => Object.entries(asObject(part.properties)))) {
    schemas.set(name, [...(schemas.get(name) ?? []), schema]);
  }
  return [...schemas]
    .map(([name, all]) => ({ name, schema: all.length === 1 ? all[0] : { allOf: all }, required: required.has(name) }))
    .sort((a, b) => Number(b.required) - Number(a.required))
    .slice(0, MAX_MEMBERS);
}

function kindOf(types: string[], shape: Omit<Shape, 'kind' | 'typeName'>): Shape['kind'] {
  const [type] = types;
  if (shape.choices.length > 0) return 'choice';
  if (shape.members.length > 0) return 'object';
  if (shape.alternatives.length > 1) return 'union';
  if (type === 'array' || shape.items !== undefined) return 'array';
  if (types.length > 0 && types.every((each) => each === 'integer' || each === 'number')) return 'number';
  return type === 'string' || (type === 'boolean' && types.length === 1) ? type : 'any';
}

export function shapeOf(schema: unknown, root: unknown): Shape {
  const parts = partsOf(schema, root);
  const first = (keyword: string): unknown => parts.find((part) => part[keyword] !== undefined)?.[keyword];
  const types = typesOf({ type: first('type') }).filter((type) => type !== 'null');
  const alternatives = parts.map(branchesOf).find((branches) => branches.length > 1) ?? [];
  const constants = [{ const: first('const') }, ...alternatives]
    .map((each) => each.const)
    .filter((each) => each !== undefined);
  const listed = constants.length >= alternatives.length ? constants : [];
  const shape = {
    nullable: parts.some(admitsNull),
    title: asString(first('title')),
    description: asString(first('description')) ?? '',
    members: membersOf(parts),
    items: first('items'),
    choices: asArray(first('enum') ?? listed).slice(0, MAX_CHOICES),
    // Branches that only say which members are required offer no different form.
    alternatives: alternatives.filter((each) =>
      ['type', '$ref', 'properties', 'allOf', 'enum', 'const'].some((word) => word in each),
    ),
    preset: first('const') ?? first('default'),
  };
  const kind = kindOf(types, shape);
  return { ...shape, kind, typeName: asString(first('format')) ?? (types.join(' or ') || kind) };
}

/** Whether a form of this shape can show the value. */
export function holds(shape: Shape, value: unknown): boolean {
  if (value === undefined || shape.kind === 'union') return true;
  if (shape.kind === 'object') return isObject(value);
  if (shape.kind === 'array') return Array.isArray(value);
  if (shape.kind === 'choice') return shape.choices.some((choice) => isSame(choice, value));
  if (shape.kind === 'number') return isNumber(value) || typeof value === 'string';
  return typeof value === shape.kind;
}
