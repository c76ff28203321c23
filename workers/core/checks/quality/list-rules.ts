import { plural } from '../../text.ts';
import { type Flaw, flaw, type ListedTool, quote, type Rule } from './rule.ts';

interface ListFacts {
  tools: readonly ListedTool[];
  tokens: number;
}

const HEAVY_LIST_TOKENS = 10_000;
const MANY_TOOLS = 40;

/** Rules about the tools taken together. */
export const listRules: Rule<ListFacts>[] = [
  {
    id: 'list_empty',
    severity: 'error',
    weight: 1,
    summary: 'There are no tools, so an agent can do nothing here.',
    fix: 'List a tool for each operation of the capabilities that the store declares.',
    find: ({ tools }) => (tools.length === 0 ? [flaw('$.tools', 'The store lists no tools.')] : []),
  },
  {
    id: 'name_duplicate',
    severity: 'error',
    weight: 0.2,
    summary: 'Two tools have the same name. Only one can be called, and providers refuse the request.',
    fix: 'Give each tool a name of its own.',
    find: ({ tools }) => repeats(tools, 'name'),
  },
  {
    id: 'description_duplicate',
    severity: 'warning',
    weight: 0.05,
    summary: 'Two tools have the same description, so a model cannot tell which to use.',
    fix: 'Say in each description what sets the tool apart.',
    find: ({ tools }) => repeats(tools, 'description'),
  },
  {
    id: 'list_heavy',
    severity: 'warning',
    weight: 0.05,
    summary: `The list weighs more than ${plural(HEAVY_LIST_TOKENS, 'token')}, which an agent pays on every turn.`,
    fix: 'Trim the heaviest tools first, and remove text that is repeated in each description.',
    find: ({ tokens }) =>
      tokens > HEAVY_LIST_TOKENS ? [flaw('$.tools', `The list costs about ${plural(tokens, 'token')} a turn.`)] : [],
  },
  {
    id: 'list_long',
    severity: 'warning',
    weight: 0.05,
    summary: `There are more than ${MANY_TOOLS} tools. The more there are, the more often a model picks the wrong one.`,
    fix: 'Merge tools that overlap, and move those that shoppers do not need to another endpoint.',
    find: ({ tools }) =>
      tools.length > MANY_TOOLS ? [flaw('$.tools', `The store lists ${plural(tools.length, 'tool')}.`)] : [],
  },
];

function repeats(tools: readonly ListedTool[], field: 'name' | 'description'): Flaw[] {
  const firstWith = new Map<string, number>();
  return tools.flatMap((tool, index) => {
    const first = firstWith.get(tool[field]);
    if (first === undefined) firstWith.set(tool[field], index);
    if (first === undefined || tool[field].trim() === '') return [];
    return [
      flaw(`$.tools[${index}].${field}`, `${quote(tool.name)} has the same ${field} as tool number ${first + 1}.`),
    ];
  });
}
