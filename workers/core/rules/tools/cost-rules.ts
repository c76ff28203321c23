import { asObject } from '../../json.ts';
import { backtracksBadly } from '../../schema/pattern-cost.ts';
import { type ParsedPattern, parsePattern } from '../../schema/pattern-syntax.ts';
import { resolveRef } from '../../schema/refs.ts';
import { plural } from '../../text.ts';
import type { Rule } from '../rule.ts';
import { MOST_PARTS, type SchemaNode } from './outline.ts';
import { quote, reportAt, reportOn, type ToolOutline } from './tool-rule.ts';

const DEEPEST_EXPANSION = 256;

/** What makes a schema unusable or expensive for whoever loads it. */
export const costRules: Rule<ToolOutline>[] = [
  {
    id: 'ref_unresolved',
    title: 'Each `$ref` can be resolved',
    severity: 'error',
    weight: 0.3,
    why: 'A `$ref` points outside the schema, or at nothing. Agents do not fetch references, and nor do we.',
    fix: 'Write the schema out in place, or put it under `$defs` and refer to `#/$defs/name`.',
    check: ({ nodes, root }) =>
      nodes
        .filter(({ schema: { $ref } }) => typeof $ref === 'string' && resolveRef(root, $ref) === undefined)
        .map((node) => reportAt(node, `refers to ${quote(node.schema.$ref)}, which is not in this schema`, '$ref')),
  },
  {
    id: 'ref_cycle',
    title: 'References form no cycle',
    severity: 'warning',
    weight: 0.1,
    why: 'References form a cycle. An agent that writes them out for its provider has to cut the schema short.',
    fix: 'Write out as many levels as are needed, or take a flat list with ids.',
    check(tool) {
      const { cycle } = expand(tool);
      return cycle ? [reportAt(cycle, 'refers back to a schema that contains it', '$ref')] : [];
    },
  },
  {
    id: 'schema_costly',
    title: 'A schema expands to a moderate size',
    severity: 'error',
    weight: 0.45,
    why:
      `With its references written out, the schema has more than ${plural(MOST_PARTS, 'part')} or is more ` +
      `than ${DEEPEST_EXPANSION} deep. The tool can still be called, but it and its arguments are only partly checked.`,
    fix: 'Remove the references that multiply, and keep to the fields that an agent needs.',
    check: (tool) =>
      expand(tool).size > MOST_PARTS
        ? [reportOn('$.inputSchema', 'Written out in full, the schema is too large for an agent to load.')]
        : [],
  },
  {
    id: 'pattern_invalid',
    title: 'Each `pattern` is a valid regular expression',
    severity: 'error',
    weight: 0.2,
    why: 'A `pattern` is not an ECMAScript regular expression, so validators throw on it.',
    fix: 'Correct the expression. Write it without delimiters or flags.',
    check: (tool) =>
      patternsOf(tool)
        .filter(({ parsed }) => parsed === 'invalid')
        .map(({ node, keyword, source }) => reportAt(node, `has the unreadable pattern ${quote(source)}`, keyword)),
  },
  {
    id: 'pattern_costly',
    title: 'No `pattern` can hang a validator',
    severity: 'error',
    weight: 0.25,
    why: 'A `pattern` repeats a group that can match one text in two ways, as `(a+)+` does. It can hang a validator.',
    fix: 'Remove the inner repetition, or start each round of the group with a separator.',
    check: (tool) =>
      patternsOf(tool)
        .filter(({ parsed }) => typeof parsed !== 'string' && backtracksBadly(parsed, tool.budget))
        .map(({ node, keyword, source }) =>
          reportAt(node, `has the pattern ${quote(source)}, which can take exponential time`, keyword),
        ),
  },
];

interface PatternUse {
  node: SchemaNode;
  keyword: string;
  source: string;
  parsed: ParsedPattern;
}

function patternsOf({ nodes, budget }: ToolOutline): PatternUse[] {
  return nodes.flatMap((node) => {
    const { pattern, patternProperties } = node.schema;
    const uses = Object.keys(asObject(patternProperties)).map((source) => ({ keyword: 'patternProperties', source }));
    if (typeof pattern === 'string') uses.push({ keyword: 'pattern', source: pattern });
    return uses
      .filter(({ source }) => budget.spend(Math.min(source.length, 1000) * 4))
      .map((use) => ({ ...use, node, parsed: parsePattern(use.source) }));
  });
}

/** Measures the schema as if each `$ref` were written out, visiting each part once. */
function expand({ nodes, root }: ToolOutline): { size: number; cycle?: SchemaNode } {
  if (nodes.length > MOST_PARTS || !nodes.some(({ schema }) => '$ref' in schema)) return { size: nodes.length };
  const bySchema = new Map<unknown, SchemaNode>(nodes.map((node) => [node.schema, node]));
  const children = new Map<SchemaNode | null, SchemaNode[]>(nodes.map((node) => [node, []]));
  for (const node of nodes) if (!['$defs', 'definitions'].includes(node.keyword)) children.get(node.parent)?.push(node);

  const sizes = new Map<SchemaNode, number | 'open'>();
  let cycle: SchemaNode | undefined;
  const measure = (node: SchemaNode | undefined, from: SchemaNode | undefined, depth: number): number => {
    if (!node) return 0;
    const known = sizes.get(node);
    if (known === 'open') cycle ??= from;
    if (known !== undefined) return known === 'open' ? 0 : known;
    if (depth > DEEPEST_EXPANSION) return Infinity;
    sizes.set(node, 'open');
    const { $ref } = node.schema;
    const target = typeof $ref === 'string' ? bySchema.get(resolveRef(root, $ref)) : undefined;
    const size = [target, ...(children.get(node) ?? [])].reduce((sum, part) => sum + measure(part, node, depth + 1), 1);
    sizes.set(node, size);
    return size;
  };
  return { size: measure(nodes[0], undefined, 0), cycle };
}
