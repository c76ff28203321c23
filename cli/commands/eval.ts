import { writeFileSync } from 'node:fs';
import { type EvaluationInput, evaluationInputSchema } from '../../workers/contract/evals.ts';
import type { OpenResource } from '../../workers/core/client/open-resources.ts';
import { evaluate } from '../../workers/core/evals/evaluate.ts';
import { nameOf, planEvaluation } from '../../workers/core/evals/plan.ts';
import { resultsOfEvaluation } from '../../workers/core/evals/results.ts';
import { contenderName, readRate } from '../../workers/core/evals/words.ts';
import { parseAddress } from '../../workers/core/http/address.ts';
import { invalidInput } from '../../workers/core/request-error.ts';
import { clip } from '../../workers/core/text.ts';
import { storeOptions } from '../audit-options.ts';
import { defineCommand, EXIT, type Options, type Outcome, usageError, type Values, wholeNumber } from '../command.ts';
import { EvaluationFolder } from '../eval-folder.ts';
import { accessToModels, readModels } from '../eval-models.ts';
import { readText } from '../input.ts';
import { evaluationLines, transcriptLines } from '../output/eval.ts';
import { print, printJson, wrap } from '../output/layout.ts';
import { startProgress } from '../output/progress.ts';
import { printable } from '../output/style.ts';
import { checkOutputs, deliverResults, formatOptions } from '../report.ts';
import { stopSignal } from '../stop.ts';
import { startVisit, visitOptions } from '../visit.ts';

const options = {
  store: { value: 'ADDRESS', help: 'The store to shop at' },
  model: {
    value: 'PROVIDER:NAME',
    multiple: true,
    help: 'A model, or scripted, which is the default; may be repeated',
  },
  'base-url': { value: 'URL', multiple: true, help: "The provider's address, or PROVIDER=URL; may be repeated" },
  connection: { value: 'NAME', multiple: true, help: 'auto, which is the default, mcp or rest; may be repeated' },
  trials: { value: 'N', help: 'Trials of each task, for each model and connection; 3 by default' },
  'min-pass-rate': { value: 'X', help: "Exit with 1 if a model's pass rate is below this, such as 0.8 or 80%" },
  'token-budget': { value: 'N', help: 'Stop once the trials have used this many tokens; 5,000,000 by default' },
  'max-turns': { value: 'N', help: 'The most turns in a trial; 24 by default' },
  'max-tokens': { value: 'N', help: 'The most tokens in a trial; 250,000 by default' },
  sandbox: storeOptions.sandbox,
  'allow-tool': storeOptions['allow-tool'],
  transcripts: { value: 'FOLDER', help: 'Keep each trial here, to read, replay or resume' },
  resume: { help: 'Continue from the trials in --transcripts' },
  draft: { help: "Run nothing: write tasks from the store's catalog, to a new file or to standard output" },
  count: { value: 'N', help: 'With --draft, the most tasks to write; 5 by default' },
  query: { value: 'WORDS', help: 'With --draft, what to search the catalog for' },
  ...formatOptions,
  verbose: { short: 'v', help: 'Show the transcript of each trial that does not pass' },
  ...visitOptions,
} as const satisfies Options;
type Given = Values<typeof options>;

function countOf(values: Given, name: keyof Given, max: number): number | undefined {
  const typed = values[name] as string | undefined;
  const digits = typed?.trim().replace(/(?<=\d)[,_](?=\d{3}(?!\d))/g, '');
  return digits === undefined ? undefined : wholeNumber(`--${name}`, digits, 1, max);
}

function readMinimum(typed: string): number {
  const rate = readRate(typed);
  if (rate !== undefined) return rate;
  throw usageError(`--min-pass-rate takes a share such as 0.8, or a percentage such as 80%, not "${clip(typed, 40)}".`);
}

function readConnections(typed: readonly string[] | undefined): EvaluationInput['connections'] {
  const names = typed?.flatMap((list) => list.toLowerCase().split(',')).map((name) => name.trim());
  return (names && [...new Set(names)])?.map((name) => {
    if (name === 'auto' || name === 'mcp' || name === 'rest') return name;
    const hint = name === 'webmcp' ? " A page's tools need a browser: use the Compare page or the API." : '';
    throw usageError(`--connection must be one of auto, mcp, rest, not "${clip(name, 40)}".${hint}`);
  });
}

async function draft(values: Given, domain: string, file: string | undefined): Promise<Outcome> {
  const { draftTasks } = await import('../../workers/core/evals/draft.ts');
  const settings = { domain, count: countOf(values, 'count', 50) ?? 5, query: values.query };
  checkOutputs({}, { writes: [file] });
  const { requestContext, fields } = await startVisit(values);
  const reply = await draftTasks({ ...settings, ...fields, sandbox: values.sandbox === true }, requestContext);
  try {
    if (reply.tasks && file) writeFileSync(file, reply.tasks, { flag: 'wx' });
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    throw usageError(`Cannot write ${file}: ${code === 'EEXIST' ? 'it exists, and would be lost' : message}.`);
  }
  if (values.json) printJson(reply);
  else if (!reply.tasks) print(wrap(`No tasks were drafted. ${reply.note}`), process.stderr);
  else if (file) print(wrap(`Wrote ${file}. Read it, then run it without --draft.`));
  else process.stdout.write(reply.tasks);
  return reply.ok ? EXIT.fine : EXIT.storeFailed;
}

async function run(values: Given, domain: string, file: string): Promise<Outcome> {
  if (values.resume && !values.transcripts) throw usageError('--resume needs the folder, as --transcripts FOLDER.');
  const { requestContext, fields } = await startVisit(values);
  const rate = values['min-pass-rate'];
  const settings = evaluationInputSchema.safeParse({
    ...fields,
    domain,
    // An empty file is refused by its reader, which names it.
    tasks: `${await readText(file)}\n`,
    models: readModels(values.model ?? ['scripted'], values['base-url']),
    connections: readConnections(values.connection),
    trials: countOf(values, 'trials', 1000),
    min_pass_rate: rate === undefined ? undefined : readMinimum(rate),
    token_budget: countOf(values, 'token-budget', 10 ** 12),
    max_turns: countOf(values, 'max-turns', 100),
    max_tokens: countOf(values, 'max-tokens', 10 ** 12),
    sandbox: values.sandbox,
    allow_tools: values['allow-tool'],
  } satisfies EvaluationInput);
  if (!settings.success) throw invalidInput(settings.error);
  const plan = planEvaluation(settings.data, file);
  const access = accessToModels(plan.settings.models);
  checkOutputs(values, { reads: [file] });
  const folder = values.transcripts
    ? await EvaluationFolder.open(values.transcripts, plan, !!values.resume)
    : undefined;

  const progress = startProgress();
  let open: OpenResource[] = [];
  const signal = stopSignal(() => open);
  const report = await evaluate(
    plan,
    { ...requestContext, signal },
    {
      access,
      earlier: folder?.earlier,
      onCleanedUp: (soFar) => folder?.keepProgress(soFar),
      onStart: ({ number, model, connection, task }) =>
        progress.status(`Trial ${number} of ${plan.size}, ${contenderName(nameOf(model), connection)}: ${task.text}`),
      onOpen(now) {
        open = now;
        folder?.keepOpen(now);
      },
      onTrial(result, soFar, transcript) {
        const { number, model, connection, passed, counted, blame } = result;
        const ending = passed ? 'passed' : `${counted ? 'failed' : 'not counted'} (${blame})`;
        folder?.keepTrial(result, soFar, transcript);
        progress.log([printable(`Trial ${number} of ${plan.size}, ${contenderName(model, connection)}: ${ending}`)]);
        progress.clear();
        if (values.verbose && !passed) print(transcriptLines(result, transcript?.events ?? []), process.stderr);
      },
    },
  ).finally(progress.clear);
  if (!report.stopped && report.runs.length === plan.size) folder?.finish();
  return deliverResults(report, resultsOfEvaluation(report, file), evaluationLines(report, file), values);
}

export const command = defineCommand({
  operands: '[task file]',
  description:
    "Gives each task to each model several times, and reports how often the store ended up with the cart, checkout or order that the task expects. Keys come from each provider's usual variable, such as OPENAI_API_KEY. A trial orders only with --sandbox, or at a built-in test store.",
  options,
  examples: [
    'cartwright eval tasks.yaml --store localhost:3000 --draft',
    'cartwright eval tasks.yaml --store localhost:3000 --model scripted --connection mcp --connection rest',
    'cartwright eval tasks.yaml --store localhost:3000 --model openai-compatible:qwen3 --base-url http://localhost:8080/v1 --min-pass-rate 0.8',
  ],
  async run(values, [file]) {
    if (values.store === undefined) throw usageError('Name the store with --store, such as localhost:3000.');
    parseAddress(values.store, '--store');
    if (values.draft) return draft(values, values.store, file);
    if (file === undefined) throw usageError('Name a task file. With --draft, the command writes a first one.');
    return run(values, values.store, file);
  },
});
