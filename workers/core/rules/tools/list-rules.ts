import { plural } from '../../text.ts';
import type { Rule, Violation } from '../rule.ts';
import { quote, reportOn, type ToolDefinition } from './tool-rule.ts';

interface ListFacts {
  tools: readonly ToolDefinition[];
  tokens: number;
}

const HEAVY_LIST_TOKENS = 10_000;
const MANY_TOOLS = 40;

/** Rules about the tools taken together. */
export const listRules: Rule<ListFacts>[] = [
  {
    id: 'list_empty',
    title: 'There is at least one tool',
    severity: 'error',
    weight: 1,
    why: 'There are no tools, so an agent can do nothing here.',
    fix: 'List a tool for each operation of the capabilities that the store declares.',
    check: ({ tools }) => (tools.length === 0 ? [reportOn('$.tools', 'The store lists no tools.')] : []),
  },
  {
    id: 'name_duplicate',
    title: 'Tool names are distinct',
    severity: 'error',
    weight: 0.2,
    why: 'Two tools have the same name. Only one can be called, and providers refuse the request.',
    fix: 'Give each tool a name of its own.',
    check: ({ tools }) => repeats(tools, 'name'),
  },
  {
    id: 'description_duplicate',
    title: 'Tool descriptions are distinct',
    severity: 'warning',
    weight: 0.05,
    why: 'Two tools have the same description, so a model cannot tell which to use.',
    fix: 'Say in each description what sets the tool apart.',
    check: ({ tools }) => repeats(tools, 'description'),
  },
  {
    id: 'list_heavy',
    title: 'The tool list is of moderate size',
    severity: 'warning',
    weight: 0.05,
    why: `The list weighs more than ${plural(HEAVY_LIST_TOKENS, 'token')}, which an agent pays on every turn.`,
    fix: 'Trim the heaviest tools first, and remove text that is repeated in each description.',
    check: ({ tokens }) =>
      tokens > HEAVY_LIST_TOKENS
        ? [reportOn('$.tools', `The list costs about ${plural(tokens, 'token')} a turn.`)]
        : [],
  },
  {
    id: 'list_long',
    title: 'There are not too many tools',
    severity: 'warning',
    weight: 0.05,
    why: `There are more than ${MANY_TOOLS} tools. The more there are, the more often a model picks the wrong one.`,
    fix: 'Merge tools that overlap, and move those that shoppers do not need to another endpoint.',
    check: ({ tools }) =>
      tools.length > MANY_TOOLS ? [reportOn('$.tools', `The store lists ${plural(tools.length, 'tool')}.`)] : [],
  },
];

function repeats(tools: readonly ToolDefinition[], field: 'name' | 'description'): Violation[] {
  const firstWith = new Map<string, number>();
  return tools.flatMap((tool, index) => {
    const first = firstWith.get(tool[field]);
    if (first === undefined) firstWith.set(tool[field], index);
    if (first === undefined || tool[field].trim() === '') return [];
    return [
      reportOn(`$.tools[${index}].${field}`, `${quote(tool.name)} has the same ${field} as tool number ${first + 1}.`),
    ];
  });
}
