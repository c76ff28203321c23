import { judgeWithScenarios } from '../../workers/core/audit/judge.ts';
import { recordingOfSession } from '../../workers/core/audit/replay/from-session.ts';
import { type AnyRecording, readRecording } from '../../workers/core/audit/replay/read.ts';
import { type ReplayReport, replay } from '../../workers/core/audit/replay/replay.ts';
import { locateSyntaxError } from '../../workers/core/http/parse-json.ts';
import { fromJson } from '../../workers/core/json-text.ts';
import { limits } from '../../workers/core/limits.ts';
import { resultsOfReplay } from '../../workers/core/reporters/results.ts';
import { defineCommand, usageError } from '../command.ts';
import { readJsonOption, readText } from '../input.ts';
import { startProgress } from '../output/progress.ts';
import { replayLines } from '../output/replay.ts';
import { checkOutputs, deliverReport, deliverResults, reportOptions, ruleChoices } from '../report.ts';
import { stopSignal } from '../stop.ts';
import { startVisit, targetOf, visitOptions } from '../visit.ts';

const OFFLINE_ONLY = ['disable', 'only', 'min-grade'] as const;

export const command = defineCommand({
  operands: '<recording> [store]',
  description:
    "Makes the calls of a recording or an exported session again, with the store's new ids, and shows what changed. With no store it judges the recording offline, and writes an audit's report.",
  options: {
    'allow-purchase': { help: 'Replay the calls that place an order too' },
    'allow-tool': {
      value: 'NAME',
      multiple: true,
      help: "Allow a tool of the store's own, whose effect is unknown; may be repeated",
    },
    credential: {
      value: 'JSON',
      help: 'The payment credential for them, since recordings mask it: a JSON object, or @file',
    },
    ignore: { value: 'PATH', multiple: true, help: 'A JSONPath of what not to compare; may be repeated' },
    endpoint: { value: 'URL', help: 'Connect here, in place of a store' },
    ...reportOptions,
    verbose: { short: 'v', help: 'Show every step and change, or offline every rule' },
    ...visitOptions,
  },
  examples: ['cartwright replay run.json localhost:3000', 'cartwright replay run.json --format html > audit.html'],
  async run(values, [path, domain]) {
    if (path === undefined) throw usageError('Name a recording. `cartwright audit <store> --record FILE` makes one.');
    const recording = await load(path);
    checkOutputs(values, { reads: [path] });
    if (domain === undefined && values.endpoint === undefined) {
      const judged = recording.kind === 'audit' ? recording : recordingOfSession(recording.events);
      const outcome = deliverReport(await judgeWithScenarios(judged, ruleChoices(values)), judged.exchanges, values);
      process.stderr.write('Judged from the recording: no store was contacted. Name one to make the calls again.\n');
      return outcome;
    }

    const misplaced = OFFLINE_ONLY.find((name) => values[name]);
    if (misplaced) throw usageError(`--${misplaced} is for judging a recording offline. Leave out the store.`);
    const { requestContext, fields } = await startVisit(values);
    const input = {
      ...targetOf(domain, values.endpoint),
      allow_purchase: values['allow-purchase'],
      allow_tools: values['allow-tool'],
      credential: values.credential === undefined ? undefined : await readJsonOption('--credential', values.credential),
      ignore: values.ignore,
      ...fields,
    };
    const progress = startProgress();
    let left: ReplayReport['left_behind'] = [];
    const report = await replay(
      recording,
      input,
      { ...requestContext, signal: stopSignal(() => left) },
      (activity, now) => {
        left = now;
        progress.status(activity);
      },
    ).finally(progress.clear);
    return deliverResults(report, resultsOfReplay(report), replayLines(report, values.verbose), values);
  },
});

/** A recording holds many replies, so the limit on one reply's JSON does not apply. */
async function load(path: string): Promise<AnyRecording> {
  const text = await readText(path, 2 * limits.sessionBytes);
  let document: unknown;
  try {
    document = fromJson(text);
  } catch {
    throw usageError(`${path} is not valid JSON, so it may have been cut short. ${locateSyntaxError(text).message}`);
  }
  return readRecording(document);
}
