import { asArray, asObject, isObject, type JsonObject, jsonPath } from '../../json.ts';
import { clip } from '../../text.ts';

/** One subschema, where it is written. References are not followed, so an outline is as long as its schema. */
export interface SchemaNode {
  schema: JsonObject;
  /** As written: a store may put `true`, or just `"string"`, where a schema belongs. */
  raw: unknown;
  parent: SchemaNode | null;
  /** The keyword under which the parent holds it, and its name or index there. */
  keyword: string;
  key: string | number | null;
  /** It only narrows a value that is declared elsewhere, as under `if` or `not`. */
  narrows: boolean;
  /** Part of UCP's `meta` envelope, which the platform fills in and a model never sees. */
  plumbing: boolean;
  /** How many fields deep. */
  depth: number;
}

export interface FieldNode extends SchemaNode {
  key: string;
}

const SINGLE = ['items', 'additionalProperties', 'contains', 'propertyNames', 'not', 'if', 'then', 'else'];
const LISTS = ['allOf', 'anyOf', 'oneOf', 'prefixItems', 'items'];
const MAPS = ['properties', 'patternProperties', 'dependentSchemas', '$defs', 'definitions'];
const NARROWING = new Set(['contains', 'propertyNames', 'not', 'if', 'then', 'else', 'dependentSchemas']);
export const COMBINATORS: readonly string[] = ['allOf', 'anyOf', 'oneOf'];

/** A schema with more parts than this is reported as costly, and the rest of it is not looked at. */
export const MOST_PARTS = 10_000;

/** Every subschema, shallowest first. */
export function outline(root: JsonObject): SchemaNode[] {
  const nodes: SchemaNode[] = [
    { schema: root, raw: root, parent: null, keyword: '', key: null, narrows: false, plumbing: false, depth: 0 },
  ];
  for (const node of nodes) {
    const add = (raw: unknown, keyword: string, key: SchemaNode['key']): void => {
      if (nodes.length <= MOST_PARTS) nodes.push(childOf(node, raw, keyword, key));
    };
    const { schema } = node;
    for (const keyword of MAPS)
      for (const [key, raw] of Object.entries(asObject(schema[keyword]))) add(raw, keyword, key);
    for (const keyword of LISTS)
      for (const [index, raw] of asArray(schema[keyword]).entries()) add(raw, keyword, index);
    for (const keyword of SINGLE) if (isObject(schema[keyword])) add(schema[keyword], keyword, null);
  }
  return nodes;
}

function childOf(parent: SchemaNode, raw: unknown, keyword: string, key: SchemaNode['key']): SchemaNode {
  const isField = keyword === 'properties';
  const refinesParent = COMBINATORS.includes(keyword) && 'properties' in parent.schema;
  return {
    schema: asObject(raw),
    raw,
    parent,
    keyword,
    key,
    narrows: parent.narrows || NARROWING.has(keyword) || refinesParent,
    plumbing: parent.plumbing || (isField && parent.depth === 0 && key === 'meta'),
    depth: parent.depth + (isField ? 1 : 0),
  };
}

/** The fields that a model is asked to fill in. */
export function fieldsOf(nodes: SchemaNode[]): FieldNode[] {
  return nodes.filter(
    (node): node is FieldNode => node.keyword === 'properties' && !node.narrows && !node.plumbing && node.raw !== false,
  );
}

/** The node's place in the tool, as `tools/list` gives it. */
export function pathOf(node: SchemaNode, ...more: string[]): string {
  const segments: (string | number)[] = [];
  for (let step = node; step.parent; step = step.parent) {
    if (step.key !== null) segments.push(typeof step.key === 'string' ? clip(step.key, 80) : step.key);
    segments.push(step.keyword);
  }
  return jsonPath(['inputSchema', ...segments.reverse(), ...more]);
}

/** The node's name in a sentence: `line_items[].quantity`. */
export function nameOf(node: SchemaNode): string {
  const steps: string[] = [];
  for (let step = node; step.parent; step = step.parent) {
    if (step.keyword === 'items') steps.push('[]');
    else if (typeof step.key === 'string') steps.push(`.${clip(step.key, 60)}`);
  }
  const name = steps.reverse().join('').replace(/^\./, '');
  return name === '' ? 'The schema' : `\`${clip(name, 160)}\``;
}
