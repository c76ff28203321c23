import type { Rule } from '../../workers/core/rules/rule.ts';
import { costRules } from '../../workers/core/rules/tools/cost-rules.ts';
import { fieldRules } from '../../workers/core/rules/tools/field-rules.ts';
import { listRules } from '../../workers/core/rules/tools/list-rules.ts';
import { providerRules } from '../../workers/core/rules/tools/provider-rules.ts';
import { BEST_WITH_ERROR, FINDINGS_PER_RULE, FIRST_FLAW_SHARE } from '../../workers/core/rules/tools/quality.ts';
import { toolRules } from '../../workers/core/rules/tools/tool-rules.ts';
import { TOKEN_METHOD } from '../../workers/core/tokens.ts';

function table(rules: Rule<never>[]): string {
  const rows = rules.map(({ id, severity, weight = 0, outOf, why, fix }) => {
    const cells = [`\`${id}\``, severity, `${outOf ? 'up to ' : ''}${weight.toFixed(2)}`, why, fix];
    return `| ${cells.join(' | ')} |`;
  });
  return ['| Rule | Severity | Costs | Finds | Fix |', '|---|---|---|---|---|', ...rows].join('\n');
}

export default function schemaQuality(): string {
  return `# Schema quality

A model knows a tool only by its name, description and input schema. Schema quality grades how well those let it
make the right call the first time. It is part of every tool list: in the Inspector, in \`cartwright tools\` and in
\`POST /api/v1/inspect/tools\`.

## The score

A tool starts at 1, and each rule that it breaks takes off the cost in the tables below. A is 0.9 or more, B 0.8,
C 0.7, D 0.6, and anything less is F.

- A cost marked "up to" depends on how many fields have the flaw: ${FIRST_FLAW_SHARE * 100}% of it for having the flaw at all, and
  the rest in proportion to the share of fields.
- The list's score is the mean of its tools' scores, less the cost of the list's own rules. A list in which any tool
  has an error scores at most ${BEST_WITH_ERROR}.
- A finding has a \`path\` into the tool as \`tools/list\` gives it, and a \`fix\`. Each rule reports at most ${FINDINGS_PER_RULE} findings
  for a tool, shallowest first, and counts the rest.
- The fields of UCP's \`meta\` need no description, since the platform fills them in. Nor do fields under \`if\`,
  \`then\` or \`not\`, which are declared elsewhere.
- The weights are our judgment. They have not been fitted to the success rates of real models. The rules about
  wording look for English words.

## The tool

${table(toolRules)}

## Its fields

${table(fieldRules)}

## What model providers refuse

One refused definition fails the whole request to the model. These rules follow the providers' SDKs, documentation
and bug reports. See [what has been tested](tested.md#models-and-other-programs).

${table(providerRules)}

## References and patterns

${table(costRules)}

## The list

${table(listRules)}

## Tokens

${TOKEN_METHOD}

## How arguments are checked

Each call's arguments are compared with the tool's schema, and each validation error names its field. The call is sent anyway,
because only the store decides what it accepts.

The check has a fixed budget of steps, and patterns are matched without backtracking, so no schema can hang it. What
cannot be checked passes:

- anything past the budget, and any keyword whose own value is malformed;
- a \`$ref\` that is not a JSON Pointer into the same schema;
- a pattern that RE2 cannot take (a back-reference, a lookaround, a count past 1,000), with inline flags, or of more
  than 1,000 characters;
- \`unevaluatedProperties\`, \`unevaluatedItems\`, \`dependencies\`, \`minContains\`, \`maxContains\` and dynamic references;
- formats other than dates, times, durations, \`email\`, \`hostname\`, IP addresses, \`uri\` and \`uuid\`.
`;
}
