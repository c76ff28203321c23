import type { QualityFinding, Tool, ToolsReply } from '../../workers/contract/tools.ts';
import { bySeverity } from '../../workers/core/rules/rule.ts';
import { clip, plural } from '../../workers/core/text.ts';
import { dotted, fixLines, hanging, heading } from './layout.ts';
import { exchangeLines, failureLines, noteLines, trafficSummary } from './shared.ts';
import { gradeBadge, highlightJson, marks, printable, severityMarks, style } from './style.ts';

const ABOUT_REST =
  "REST has no tool list. These are Cartwright's own descriptions of the operations that the profile promises, and the endpoint was not contacted: `cartwright audit` tries it.";
const FINDINGS_SHOWN = 3;

export function toolsLines(reply: ToolsReply, verbose = false): string[] {
  const { endpoint, transport, quality, tools } = reply;
  const title = dotted(
    endpoint && style.bold(printable(endpoint)),
    transport?.toUpperCase(),
    trafficSummary(reply.exchanges),
  );
  const listFindings = quality?.findings ?? [];
  return [
    title,
    ...tools.flatMap((tool) => toolLines(tool, verbose)),
    ...(listFindings.length > 0 ? [...heading('The list as a whole'), ...findingLines(listFindings)] : []),
    ...noteLines('Advice', marks.info, reply.advice),
    ...exchangeLines(reply, verbose),
    ...(quality
      ? [
          '',
          dotted(
            `Schema quality ${gradeBadge(quality.grade)}`,
            plural(tools.length, 'tool'),
            `about ${plural(quality.tokens, 'token')}`,
          ),
        ]
      : []),
    ...(transport === 'rest' && reply.ok ? hanging('', ABOUT_REST, style.dim) : []),
    ...failureLines(reply.failure),
  ];
}

/** One tool with nothing left out. */
export function toolDetailLines(tool: Tool): string[] {
  return [...toolLines(tool, true).slice(1), ...heading('Input schema'), ...highlightJson(tool.input_schema)];
}

function toolLines({ name, description, effect, needs, quality }: Tool, whole: boolean): string[] {
  const findings = quality.findings.toSorted(bySeverity);
  const shown = whole ? findings : findings.slice(0, FINDINGS_SHOWN);
  const more = findings.length - shown.length;
  const harmless = needs === 'allow_tools' ? style.yellow('unknown effect') : style.dim(`${effect}s`);
  const kind = effect === 'order' ? style.yellow('places an order') : harmless;
  return [
    '',
    `${gradeBadge(quality.grade)} ${dotted(style.bold(printable(name)), kind, style.dim(plural(quality.tokens, 'token')))}`,
    ...(description.trim() ? hanging('  ', whole ? description : clip(description.trim(), 200)) : []),
    ...findingLines(shown),
    ...(more > 0 ? [style.dim(`  and ${more} more, shown by --tool ${printable(name)}`)] : []),
  ];
}

function findingLines(findings: readonly QualityFinding[]): string[] {
  return findings.flatMap(({ severity, path, message, fix }) => [
    ...hanging(`  ${severityMarks[severity]} `, message),
    ...hanging('    ', path, style.dim),
    ...fixLines(fix, 4),
  ]);
}
