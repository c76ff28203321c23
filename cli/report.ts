import { accessSync, constants, mkdirSync, statSync, writeFileSync } from 'node:fs';
import { dirname, extname, resolve } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import type { AuditReport, Verdict } from '../workers/contract/audits.ts';
import type { Exchange } from '../workers/contract/common.ts';
import { worstVerdict } from '../workers/core/audit/many.ts';
import type { RuleChoices } from '../workers/core/audit/rules.ts';
import { DOCUMENTS } from '../workers/core/reporters/documents.ts';
import { evidenceFor } from '../workers/core/reporters/evidence.ts';
import { type Results, resultsOfStores } from '../workers/core/reporters/results.ts';
import { isWorse } from '../workers/core/rules/grade.ts';
import { EXIT, type Options, type Outcome, usageError, type Values } from './command.ts';
import { auditLines } from './output/audit.ts';
import { resultsLines } from './output/results.ts';
import { printableJson } from './output/style.ts';
import { gradeOption, outputOptions } from './visit.ts';

const FORMATS = ['text', 'json', 'junit', 'markdown', 'html', 'sarif', 'github', 'brief'] as const;
type Format = (typeof FORMATS)[number];

const EXTENSIONS = new Map<string, Format>([
  ['.txt', 'text'],
  ['.json', 'json'],
  ['.xml', 'junit'],
  ['.md', 'markdown'],
  ['.html', 'html'],
  ['.sarif', 'sarif'],
]);

export const formatOptions = {
  format: { choices: FORMATS, help: 'The form of the report; text by default' },
  output: {
    value: 'FILE',
    short: 'o',
    multiple: true,
    help: 'Write the report here, in --format or else as its ending says (.xml, .md, .html, .json, .sarif, .txt); may be repeated',
  },
  json: outputOptions.json,
} as const satisfies Options;

export const baselineOptions = {
  baseline: { value: 'FILE', help: 'Known findings, which are shown and do not fail' },
  'update-baseline': { help: "Accept today's findings, and write them to the baseline" },
} as const satisfies Options;

/** How an audit's report is judged and written, whether it is new or made from a recording. */
export const reportOptions = {
  ...formatOptions,
  disable: {
    value: 'RULE',
    multiple: true,
    help: 'Switch a rule off by its id; may be repeated, or a comma-separated list',
  },
  only: { value: 'RULE', multiple: true, help: 'Check just this rule; may be repeated, or a comma-separated list' },
  ...gradeOption,
  verbose: { short: 'v', help: 'List every rule, and show the exchange behind each finding' },
} as const satisfies Options;

type ReportValues = Values<typeof reportOptions>;

export function ruleChoices({ disable, only }: ReportValues): RuleChoices {
  const ids = (lists?: string[]): string[] | undefined =>
    lists
      ?.flatMap((list) =>
        list
          .toLowerCase()
          .split(',')
          .map((id) => id.trim()),
      )
      .filter(Boolean);
  return { disabled_rules: ids(disable), only_rules: ids(only) };
}

function formatOfFile(path: string, { format }: ReportValues): Format {
  // Annotations mean something only on standard output.
  const chosen = (format === 'github' ? undefined : format) ?? EXTENSIONS.get(extname(path).toLowerCase());
  if (!chosen)
    throw usageError(
      `The ending of ${path} names no format. Use ${[...EXTENSIONS.keys()].join(', ')}, or give --format.`,
    );
  return chosen;
}

function onDisk(path: string, act: () => void): void {
  try {
    act();
  } catch (error) {
    throw usageError(`Cannot write ${path}: ${(error as Error).message}.`);
  }
}

/** The files that a command uses besides those of --output. An option that was not given is undefined. */
export interface OtherFiles {
  reads?: (string | undefined)[];
  writes?: (string | undefined)[];
}

/** Makes a folder that is to be written to, before the store is troubled. */
export function checkFolder(path: string): void {
  onDisk(path, () => {
    if (statSync(path, { throwIfNoEntry: false })?.isFile()) throw new Error('it is a file, not a folder');
    mkdirSync(path, { recursive: true });
    accessSync(path, constants.W_OK);
  });
}

/** Finds what would go wrong with the files before the store is troubled, so that no finished audit is lost to it. */
export function checkOutputs(values: ReportValues, { reads = [], writes = [] }: OtherFiles = {}): void {
  if (values.json && values.format && values.format !== 'json') throw usageError('Give --json or --format, not both.');
  for (const path of values.output ?? []) formatOfFile(path, values);
  const seen = new Set(reads.filter((path) => path !== undefined).map((path) => resolve(path)));
  for (const path of [...(values.output ?? []), ...writes.filter((path) => path !== undefined)]) {
    if (seen.has(resolve(path))) throw usageError(`${path} is named twice, so one would overwrite the other.`);
    seen.add(resolve(path));
    onDisk(path, () => {
      mkdirSync(dirname(path), { recursive: true });
      const existing = statSync(resolve(path), { throwIfNoEntry: false });
      if (existing?.isDirectory()) throw new Error('it is a folder');
      accessSync(existing ? path : dirname(path), constants.W_OK);
    });
  }
}

export function save(path: string, text: string): void {
  onDisk(path, () => writeFileSync(path, text));
}

const EXITS = { pass: EXIT.fine, fail: EXIT.storeFailed, inconclusive: EXIT.inconclusive } as const;

function gated(report: AuditReport, minGrade: AuditReport['grade'] = null): AuditReport {
  if (!report.ok || !minGrade || !isWorse(report.grade ?? 'F', minGrade)) return report;
  const note = `Grade ${report.grade} is below --min-grade ${minGrade}.`;
  process.stderr.write(`${note}\n`);
  return { ...report, verdict: 'fail', ok: false, note: [note, report.note].filter(Boolean).join(' ') };
}

/** With files to write, `--format` is theirs, and standard output keeps the text for the log. */
function deliver(verdict: Verdict, values: ReportValues, render: (format: Format) => string): Outcome {
  const { json, output, format = 'text' } = values;
  process.stdout.write(render(json ? 'json' : output && format !== 'github' ? 'text' : format));
  for (const path of output ?? []) save(path, stripVTControlCharacters(render(formatOfFile(path, values))));
  return EXITS[verdict];
}

export interface Audited {
  report: AuditReport;
  exchanges: Exchange[];
}

function asReply({ report, exchanges }: Audited): object {
  return { id: null, status: 'finished', ...report, exchanges };
}

export function deliverReport(judged: AuditReport, all: readonly Exchange[], values: ReportValues): Outcome {
  const report = gated(judged, values['min-grade']);
  const exchanges = evidenceFor(report, all);
  return deliver(report.verdict, values, (format) => {
    if (format === 'text') return `${auditLines(report, exchanges, values.verbose).join('\n')}\n`;
    return format === 'json'
      ? `${printableJson(asReply({ report, exchanges }))}\n`
      : DOCUMENTS[format].write(report, exchanges);
  });
}

/** `located` takes the place of `results` in the formats that annotate. */
export function deliverResults(
  reply: object,
  results: Results,
  lines: string[],
  values: ReportValues,
  located = results,
): Outcome {
  return deliver(results.verdict, values, (format) => {
    if (format === 'text') return `${lines.join('\n')}\n`;
    if (format === 'json') return `${printableJson(reply)}\n`;
    return DOCUMENTS[format].list(format === 'sarif' || format === 'github' ? located : results);
  });
}

export function deliverStores(ranked: Audited[], values: ReportValues): Outcome {
  const audits = ranked.map(({ report, exchanges }) => ({ report: gated(report, values['min-grade']), exchanges }));
  const reports = audits.map(({ report }) => report);
  const verdict = worstVerdict(reports.map((report) => report.verdict));
  const results = resultsOfStores(verdict, reports);
  const reply = { verdict, audits: audits.map(asReply) };
  return deliverResults(
    reply,
    results,
    resultsLines(results, values.verbose),
    values,
    resultsOfStores(verdict, reports, { findings: true }),
  );
}
