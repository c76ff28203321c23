import { asArray, asObject, asString, isContainer, type JsonObject } from '../../json.ts';
import { resolveRef } from '../../schema/refs.ts';
import { fitsType, JSON_TYPES, nameTypes, typesOf } from '../../schema/types.ts';
import type { Rule, Violation } from '../rule.ts';
import { COMBINATORS, type FieldNode, type SchemaNode } from './outline.ts';
import { quote, reportAt, type ToolOutline, wordsOf } from './tool-rule.ts';

const TYPING_KEYWORDS = ['type', '$ref', 'enum', 'const', ...COMBINATORS];
const SHAPE_KEYWORDS = ['properties', 'additionalProperties', 'patternProperties', ...COMBINATORS];
const EXACT_KEYWORDS = ['format', 'pattern', 'enum', 'const', 'examples', 'example', 'default'];
const KEYWORD_TYPES = Object.entries({ properties: 'object', required: 'object', items: 'array', pattern: 'string' });

const NUMBER = ['integer', 'number'];
const TYPES_BY_NAME = new Map([
  ['quantity', NUMBER],
  ['qty', NUMBER],
  ['limit', NUMBER],
  ['offset', NUMBER],
  ['page_size', NUMBER],
  ['per_page', NUMBER],
  ['in_stock', ['boolean']],
  ['line_items', ['array']],
]);

const FORMATS_BY_WORD = new Map([
  ['date', '`"format": "date"`'],
  ['at', '`"format": "date-time"`'],
  ['country', 'ISO 3166-1 alpha-2, such as "US"'],
  ['currency', 'ISO 4217, such as "USD"'],
  ['language', 'BCP 47, such as "en"'],
  ['locale', 'BCP 47, such as "en-US"'],
  ['phone', 'E.164, such as "+12025550100"'],
]);
const GIVES_EXAMPLE = /e\.g\.|example|such as|\blike\b|format|:\/\/|["'`][^"'`\s]+["'`]/i;
const NAMES_STANDARD = /\b(?:ISO|RFC|BCP|IETF|E\.164|YYYY)|(?:two|three|\d)-letter/i;
const NAMES_SOURCE =
  /\b(?:from|returned|returns|given|issued|assigned|generated|chosen?|unique|response|reply|results?)\b|[a-z]_[a-z]/i;
const MONEY_WORDS = new Set(['price', 'amount', 'cost', 'budget']);
const NAMES_UNIT = /minor|major|cents?\b|units?\b|dollar|decimal|float|e\.g\.|example|such as/i;

const countFields = ({ fields }: ToolOutline): number => fields.length;
const hasAny = (schema: JsonObject, keywords: string[]): boolean => keywords.some((keyword) => keyword in schema);

/** Rules about the fields of an input schema. */
export const fieldRules: Rule<ToolOutline>[] = [
  {
    id: 'field_untyped',
    title: 'Each field has a type',
    severity: 'warning',
    weight: 0.3,
    why: 'A field has no type, so a model may send "2" where the store wants 2.',
    fix: 'Give the field a `type`.',
    outOf: countFields,
    check: ({ fields }) =>
      fields.filter(({ schema }) => !hasAny(schema, TYPING_KEYWORDS)).map((field) => reportAt(field, 'has no type')),
  },
  {
    id: 'type_invalid',
    title: 'Each `type` is a JSON Schema type',
    severity: 'error',
    weight: 0.25,
    why: 'A `type` is not a JSON Schema type (`int`, `float`, `String`). Validators and providers refuse it.',
    fix: `Use one of ${JSON_TYPES.map((type) => `\`${type}\``).join(', ')}.`,
    check: ({ nodes }) =>
      nodes
        .filter(({ schema }) => 'type' in schema && typesOf(schema).length < Math.max([schema.type].flat().length, 1))
        .map((node) => reportAt(node, `has the type ${quote(node.schema.type)}, which JSON Schema lacks`, 'type')),
  },
  {
    id: 'type_mismatch',
    title: "A field's type suits its name and keywords",
    severity: 'warning',
    weight: 0.2,
    why:
      "A field's type contradicts its `default`, its `enum`, its other keywords or its name: a `quantity` that is " +
      'a string, or `required` on an array.',
    fix: 'Correct the type, or move the keyword to the schema that it was meant for.',
    outOf: countFields,
    check: ({ nodes }) => nodes.flatMap(typeMismatches),
  },
  {
    id: 'field_undescribed',
    title: 'Each field has a description',
    severity: 'warning',
    weight: 0.3,
    why: 'A field has no description. An object whose own fields are listed needs none.',
    fix: 'Say what the field means, and give an example value.',
    outOf: countFields,
    check: ({ fields, root }) =>
      fields
        .filter((field) => !descriptionOf(field, root) && !hasAny(field.schema, ['properties', 'const']))
        .map((field) => reportAt(field, 'has no description')),
  },
  {
    id: 'object_shapeless',
    title: 'Each object lists its fields',
    severity: 'warning',
    weight: 0.2,
    why: 'An object lists no fields, so a model has to invent them.',
    fix: 'List its fields under `properties`, or give the schema of its values under `additionalProperties`.',
    outOf: countFields,
    check: ({ nodes }) =>
      nodes
        .filter((node) => node.depth > 0 && !node.narrows && !node.plumbing && node.schema.type === 'object')
        .filter(({ schema }) => !schema.$ref && !SHAPE_KEYWORDS.some((keyword) => isContainer(schema[keyword])))
        .map((node) => reportAt(node, 'is an object with no fields listed')),
  },
  {
    id: 'required_unknown',
    title: '`required` names fields that exist',
    severity: 'error',
    weight: 0.25,
    why: '`required` names a field that the object does not have, or is not a list. A model cannot satisfy it.',
    fix: 'Make `required` a list of names from `properties`: add the field, or correct the name.',
    check: ({ nodes }) => nodes.flatMap(unknownRequired),
  },
  {
    id: 'id_vague',
    title: 'Each id says where it comes from',
    severity: 'warning',
    weight: 0.12,
    why: 'An id does not say where it comes from or what it looks like. Models then make one up, or mix two up.',
    fix: 'Name the tool and the field that the id comes from, or give an example of one.',
    outOf: countFields,
    check: ({ fields, root }) =>
      fields
        .filter((field) => ['id', 'ids', 'sku'].includes(wordsOf(field.key).at(-1) ?? ''))
        .filter((field) => isVague(field, root, NAMES_SOURCE))
        .map((field) => reportAt(field, 'does not say where the id comes from or what it looks like')),
  },
  {
    id: 'format_vague',
    title: 'Dates, codes and amounts state their format',
    severity: 'warning',
    weight: 0.12,
    why: 'A date, country, currency, language or phone number has no stated format, or an amount has no unit.',
    fix: 'Add `format`, `pattern` or `enum`, or name the standard or the unit in the description, with an example.',
    outOf: countFields,
    check: ({ fields, root }) => fields.flatMap((field) => vagueFormats(field, root)),
  },
];

function descriptionOf({ schema }: SchemaNode, root: JsonObject): string {
  const target = typeof schema.$ref === 'string' ? asObject(resolveRef(root, schema.$ref)) : {};
  const text = [schema, target, asObject(schema.items)].map(({ description }) => asString(description)).find(Boolean);
  return text?.slice(0, 1000).trim() ?? '';
}

function isVague(field: FieldNode, root: JsonObject, settles: RegExp): boolean {
  if (hasAny(field.schema, EXACT_KEYWORDS) || hasAny(asObject(field.schema.items), EXACT_KEYWORDS)) return false;
  const description = descriptionOf(field, root);
  return !('$ref' in field.schema) && !GIVES_EXAMPLE.test(description) && !settles.test(description);
}

function vagueFormats(field: FieldNode, root: JsonObject): Violation[] {
  const words = wordsOf(field.key).filter((word) => word !== 'code' && word !== 'number');
  const last = words.at(-1) ?? '';
  const types = typesOf(field.schema);
  if (MONEY_WORDS.has(last) && NUMBER.some((type) => types.includes(type))) {
    return NAMES_UNIT.test(descriptionOf(field, root))
      ? []
      : [reportAt(field, 'does not say whether 500 is 5.00 or 500')];
  }
  const usual = FORMATS_BY_WORD.get(last);
  if (!usual || !types.includes('string') || !isVague(field, root, NAMES_STANDARD)) return [];
  return [reportAt(field, `does not state its format (usually ${usual})`)];
}

function typeMismatches(node: SchemaNode): Violation[] {
  const { schema } = node;
  const types = typesOf(schema);
  if (types.length === 0) return [];
  const is = `is ${nameTypes(types)}`;
  const misplaced = KEYWORD_TYPES.find(
    ([keyword, type]) => typeof schema[keyword] !== 'boolean' && keyword in schema && !types.includes(type),
  );
  if (misplaced) return [reportAt(node, `${is}, where \`${misplaced[0]}\` has no effect`, misplaced[0])];
  for (const keyword of ['default', 'const', 'enum']) {
    const values = keyword === 'enum' ? asArray(schema.enum) : [schema[keyword]];
    const stray = values.find((value) => value !== undefined && value !== null && !fitsType(value, types));
    if (stray !== undefined) return [reportAt(node, `${is}, but its \`${keyword}\` has ${quote(stray)}`, keyword)];
  }
  const usual = node.keyword === 'properties' ? TYPES_BY_NAME.get(wordsOf(String(node.key)).join('_')) : undefined;
  if (!usual || usual.some((type) => types.includes(type))) return [];
  return [reportAt(node, `${is}, where a model expects ${nameTypes(usual.slice(0, 1))}`, 'type')];
}

function unknownRequired(node: SchemaNode): Violation[] {
  const { schema } = node;
  if (!('required' in schema)) return [];
  if (!Array.isArray(schema.required)) {
    return [reportAt(node, `has ${quote(schema.required)} for \`required\`, not a list of names`, 'required')];
  }
  // In a combination, the field may be declared by another part.
  const combined = node.narrows || COMBINATORS.includes(node.keyword) || hasAny(schema, ['$ref', ...COMBINATORS]);
  const types = typesOf(schema);
  if (combined || 'patternProperties' in schema || (types.length > 0 && !types.includes('object'))) return [];
  return schema.required
    .filter((name) => typeof name !== 'string' || !Object.hasOwn(asObject(schema.properties), name))
    .map((name) => reportAt(node, `requires ${quote(name)}, which is not among its properties`, 'required'));
}
