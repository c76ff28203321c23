import { isObject } from '../../json.ts';
import { plural } from '../../text.ts';
import type { Rule } from '../rule.ts';
import { quote, reportAt, reportOn, type ToolOutline, wordsOf } from './tool-rule.ts';

const SHORTEST_DESCRIPTION = 20;
const HEAVY_TOOL_TOKENS = 1500;
const DEEPEST_FIELD = 6;
const LISTING_VERBS = new Set(['search', 'list', 'find', 'browse']);
const LIMIT_NAMES =
  /^(?:limit|first|top(?:k|n)?|count|size|pagesize|perpage|pagination|(?:max|num)(?:results|items)|.+limit)$/;

/** Rules about a tool as a whole. */
export const toolRules: Rule<ToolOutline>[] = [
  {
    id: 'description_missing',
    title: 'Each tool has a description',
    severity: 'error',
    weight: 0.35,
    why: 'The tool has no description, or an empty one. A model chooses among tools by their descriptions.',
    fix: 'Say what the tool does, when to use it and what it returns.',
    check: ({ description }) => (description.trim() ? [] : [reportOn('$.description', 'The tool has no description.')]),
  },
  {
    id: 'description_thin',
    title: "A tool's description says more than its name",
    severity: 'warning',
    weight: 0.15,
    why: `The description is under ${SHORTEST_DESCRIPTION} characters, or only repeats the tool's name.`,
    fix: 'Add when to use the tool, what it needs first and what it returns.',
    check({ name, description }) {
      const text = description.trim();
      const echoesName = wordsOf(text).join() === wordsOf(name).join();
      if (text === '' || (text.length >= SHORTEST_DESCRIPTION && !echoesName)) return [];
      return [
        reportOn('$.description', `The description, ${quote(text)}, tells a model little that the name does not.`),
      ];
    },
  },
  {
    id: 'schema_missing',
    title: 'Each tool has an input schema',
    severity: 'error',
    weight: 0.45,
    why: 'The tool has no input schema, so a model has to guess its arguments. MCP requires one.',
    fix: 'Add an `inputSchema`. For a tool with no arguments, use `{"type": "object", "properties": {}}`.',
    check({ input_schema: schema }) {
      if (isObject(schema)) return [];
      const absent = schema === undefined || schema === null;
      const message = absent ? 'The tool has no input schema.' : `The input schema is ${quote(schema)}, not an object.`;
      return [reportOn('$.inputSchema', message)];
    },
  },
  {
    id: 'no_result_limit',
    title: 'A search can limit its results',
    severity: 'warning',
    weight: 0.1,
    why: "A tool that searches or lists has no way to limit its results, so one reply can fill a model's context.",
    fix: 'Add `limit` (in UCP, `pagination.limit`) with a default and a maximum.',
    check({ name, input_schema: schema, fields }) {
      if (!isObject(schema) || !wordsOf(name).some((word) => LISTING_VERBS.has(word))) return [];
      if (fields.some((field) => LIMIT_NAMES.test(wordsOf(field.key).join('')))) return [];
      return [
        reportOn('$.inputSchema.properties', 'The tool searches or lists, and no field limits how much comes back.'),
      ];
    },
  },
  {
    id: 'tool_heavy',
    title: "A tool's definition is of moderate size",
    severity: 'warning',
    weight: 0.1,
    why: `The definition weighs more than ${plural(HEAVY_TOOL_TOKENS, 'token')}. It is sent again on every turn.`,
    fix: 'Remove the fields that an agent never sets, shorten long descriptions, or split the tool.',
    check: ({ tokens }) =>
      tokens > HEAVY_TOOL_TOKENS
        ? [reportOn('$', `The definition costs about ${plural(tokens, 'token')} a turn.`)]
        : [],
  },
  {
    id: 'nesting_deep',
    title: 'Fields are not nested deeply',
    severity: 'info',
    weight: 0.03,
    why: `Fields nest more than ${DEEPEST_FIELD} deep. Models misplace fields more often as nesting grows.`,
    fix: 'Flatten the arguments where the protocol allows it.',
    check({ fields }) {
      const deep = fields.find((field) => field.depth > DEEPEST_FIELD);
      return deep ? [reportAt(deep, `is nested ${deep.depth} fields deep`)] : [];
    },
  },
];
