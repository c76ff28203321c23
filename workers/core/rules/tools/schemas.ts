import { asObject, asString, type JsonObject, stringsIn } from '../../json.ts';
import { toJson } from '../../json-text.ts';
import { clip, plural } from '../../text.ts';
import { declaredField } from '../../transports/arguments.ts';
import { versionHas } from '../../ucp/dialect.ts';
import { type Operation, operationFor } from '../../ucp/operations.ts';
import type { Artifacts } from '../artifacts.ts';
import { type AuditRule, defineRules, each } from '../audit-rule.ts';
import { isWorse } from '../grade.ts';
import { bySeverity, type Violation } from '../rule.ts';
import { gradeTools } from './quality.ts';
import { inToolList, whyNoTools } from './tool-list.ts';
import type { ToolDefinition } from './tool-rule.ts';

/** What January's documents and examples put among a checkout tool's arguments. */
const JANUARY_ARGUMENTS = [
  '_meta',
  'idempotency_key',
  'line_items',
  'currency',
  'buyer',
  'fulfillment',
  'payment',
  'payment_data',
];

function listedTools({ recording }: Artifacts): (ToolDefinition & { index: number; raw: JsonObject })[] {
  return (recording.tool_list?.tools ?? []).map((raw, index) => {
    const text = { name: asString(raw.name) ?? '', description: asString(raw.description) ?? '' };
    return { ...text, input_schema: raw.inputSchema ?? null, index, raw };
  });
}

/** The arguments without which an operation means nothing. */
function argumentsOf({ bodyKey, rest }: Operation): string[] {
  return [...(rest.path.includes('{id}') ? ['id'] : []), ...(bodyKey ? [bodyKey] : [])];
}

function describeQuality(audit: Artifacts): Violation[] {
  const tools = listedTools(audit);
  const { quality, each: graded } = gradeTools(tools);
  const findings = [
    ...quality.findings.map((finding) => ({ ...finding, tool: 'The list' })),
    ...tools.flatMap(({ name, index }) =>
      (graded[index]?.findings ?? []).map((finding) => ({
        ...finding,
        tool: clip(name, 80),
        path: `$.tools[${index}]${finding.path.slice(1)}`,
      })),
    ),
  ].sort(bySeverity);
  const [worst] = findings;
  const isPoor = isWorse(quality.grade, 'C');
  if (!worst || (worst.severity !== 'error' && !isWorse(quality.grade, 'B'))) return [];
  const others = new Set(findings.map(({ rule }) => rule)).size - 1;
  const message = `The tool schemas get grade ${quality.grade}. ${worst.tool}: ${worst.message}`;
  const violation = inToolList(audit, message, worst.path);
  const rest = others > 0 ? `every flaw, of this and ${plural(others, 'other kind')}` : 'every flaw';
  return [
    {
      ...violation,
      severity: isPoor ? 'error' : 'warning',
      fix: `${worst.fix} \`cartwright tools\` lists ${rest}.`,
    },
  ];
}

export const toolSchemaRules: AuditRule[] = defineRules({ severity: 'error', practical: true, page: 'checkout-mcp' }, [
  {
    id: 'tool-arguments',
    title: "Each tool's schema declares its arguments",
    explains: ['tool-quality'],
    fix: 'List the arguments under `inputSchema.properties`. A model is shown nothing else, and will send none.',
    check: (audit) =>
      each(
        listedTools(audit).filter(({ name }) => operationFor(name)?.tool === name),
        whyNoTools(audit) ?? "None of the protocol's tools is listed.",
        ({ name, input_schema, index, raw }) => {
          const declared = Object.keys(asObject(asObject(input_schema).properties)).filter(
            (member) => member !== 'meta',
          );
          const operation = operationFor(name) as Operation;
          const wanted = argumentsOf(operation);
          const lacking = wanted.filter((member) => !declaredField(input_schema, member));
          const known = [...wanted, 'meta', ...(versionHas(audit.version, 'flatArguments') ? JANUARY_ARGUMENTS : [])];
          const extra = stringsIn(asObject(input_schema).required).filter((member) => !known.includes(member));
          const isComparable = versionHas(audit.version, 'flatArguments')
            ? operation.subject === 'checkout'
            : lacking.length === 0;
          if (isComparable && extra.length > 0) {
            const violation = inToolList(
              audit,
              `${name} requires ${clip(extra.join(' and '), 80)}, which UCP does not have and no agent sends.`,
              `$.tools[${index}].inputSchema.required`,
            );
            return { ...violation, cause: 'extra', fix: 'Make it optional, or ask for it with a message.' };
          }
          // January's examples flatten the arguments, so any that are declared will do.
          if (lacking.length === 0 || (versionHas(audit.version, 'flatArguments') && declared.length > 0))
            return undefined;
          const isMisplaced = /"properties"/.test(toJson(raw.annotations ?? {}));
          const message = `The inputSchema of ${name} does not declare ${lacking.join(' or ')}${isMisplaced ? ': its schema is in `annotations`' : ''}.`;
          return inToolList(audit, message, `$.tools[${index}].inputSchema`);
        },
      ),
  },
  {
    id: 'tool-quality',
    title: 'A model can tell from the schemas how to call the tools',
    fix: 'Follow `cartwright tools`. A [schema quality](schema-quality.md) of D or F is an error; C, or any error in a schema, is a warning.',
    check: (audit) => whyNoTools(audit) ?? describeQuality(audit),
  },
]);
