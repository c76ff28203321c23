import { isObject } from '../../json.ts';
import { typesOf } from '../../schema/types.ts';
import type { Rule } from '../rule.ts';
import { quote, reportAt, reportOn, type ToolOutline } from './tool-rule.ts';

const TOOL_NAME = /^[A-Za-z_][\w-]{0,63}$/;
const PROPERTY_NAME = /^[\w.-]{1,64}$/;
const NOT_AT_ROOT = ['oneOf', 'anyOf', 'allOf', 'enum', 'const', 'not'];
const NOT_PORTABLE = ['$ref', 'oneOf', 'allOf', 'not', 'if', 'patternProperties', 'propertyNames', 'prefixItems'];

/** What model providers refuse. One refused definition fails the whole request, and so takes every tool with it. */
export const providerRules: Rule<ToolOutline>[] = [
  {
    id: 'name_rejected',
    title: 'Model providers accept each tool name',
    severity: 'error',
    weight: 0.2,
    why: "The tool's name is one that OpenAI, Anthropic or Gemini refuses.",
    fix: 'Use up to 64 letters, digits, `_` and `-`, starting with a letter.',
    check: ({ name }) =>
      TOOL_NAME.test(name) ? [] : [reportOn('$.name', `Model providers refuse a tool named ${quote(name)}.`)],
  },
  {
    id: 'root_rejected',
    title: 'Each input schema is a plain object',
    severity: 'error',
    weight: 0.3,
    why: 'The schema is not of type `object`, or has a combinator at its top. OpenAI and Anthropic refuse both.',
    fix: 'Make the top a plain `"type": "object"` with `properties`, and explain alternatives in the description.',
    check({ input_schema: schema }) {
      if (!isObject(schema)) return [];
      const violations = NOT_AT_ROOT.filter((keyword) => keyword in schema).map((keyword) =>
        reportOn(`$.inputSchema.${keyword}`, `Model providers refuse \`${keyword}\` at the top of a schema.`),
      );
      if (schema.type === 'object') return violations;
      return [
        reportOn('$.inputSchema.type', `The schema's type is ${quote(schema.type)}, not "object".`),
        ...violations,
      ];
    },
  },
  {
    id: 'array_without_items',
    title: 'Each array says what it holds',
    severity: 'error',
    weight: 0.2,
    why: 'An array does not say what it holds. OpenAI refuses it.',
    fix: 'Add `items` with the schema of one member.',
    check: ({ nodes }) =>
      nodes
        .filter(({ schema, narrows }) => !narrows && typesOf(schema).includes('array') && !('items' in schema))
        .map((node) => reportAt(node, 'is an array with no `items`')),
  },
  {
    id: 'property_name_rejected',
    title: 'Model providers accept each field name',
    severity: 'error',
    weight: 0.2,
    why: "A field's name is one that Anthropic refuses.",
    fix: 'Use up to 64 letters, digits, `_`, `.` and `-`.',
    check: ({ fields }) =>
      fields
        .filter(({ key }) => !PROPERTY_NAME.test(key))
        .map((field) => reportAt(field, 'has a name that Anthropic refuses')),
  },
  {
    id: 'keyword_not_portable',
    title: 'Schemas use keywords that every provider takes',
    severity: 'info',
    weight: 0.03,
    why:
      `The schema uses one of ${NOT_PORTABLE.map((keyword) => `\`${keyword}\``).join(', ')}. ` +
      "OpenAI's strict mode, Gemini's `parameters` or local model servers refuse them, so agents rewrite or drop them.",
    fix: 'Write the fields out in place, prefer `anyOf`, and repeat any condition in the description.',
    check: ({ nodes }) =>
      NOT_PORTABLE.flatMap((keyword) => {
        const node = nodes.find(
          ({ schema, parent }) => keyword in schema && (parent || !NOT_AT_ROOT.includes(keyword)),
        );
        return node ? [reportAt(node, `uses \`${keyword}\`, which some providers refuse`, keyword)] : [];
      }),
  },
];
