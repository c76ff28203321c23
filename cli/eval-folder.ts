import { existsSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { type TrialResult, trialResultSchema } from '../workers/contract/evals.ts';
import type { SessionRecording } from '../workers/contract/sessions.ts';
import type { OpenResource } from '../workers/core/client/open-resources.ts';
import type { Evaluating } from '../workers/core/evals/evaluate.ts';
import { fingerprintOf, leftAfter, type Plan, type Progress, progressFrom } from '../workers/core/evals/plan.ts';
import { transcriptRows } from '../workers/core/evals/transcript.ts';
import { tryParse } from '../workers/core/json.ts';
import { toJson } from '../workers/core/json-text.ts';
import { usageError } from './command.ts';
import { readText } from './input.ts';
import { printable, printableJson } from './output/style.ts';
import { checkOutputs, save } from './report.ts';

const STATE_FILE = 'progress.json';
const TRANSCRIPT_FILE = /^trial-\d+\.(?:json|txt)$/;
const MAX_STATE_BYTES = 2 ** 28;

const stateSchema = z.object({
  fingerprint: z.string(),
  finished: z.boolean(),
  runs: z.array(trialResultSchema),
  tokens: z.int(),
  left: trialResultSchema.shape.left_behind.optional(),
  open: z.array(
    z.object({
      kind: z.enum(['cart', 'checkout', 'booking', 'order']),
      id: z.string(),
      transport: z.enum(['mcp', 'rest']),
      state: z.enum(['open', 'paying', 'kept']),
    }),
  ),
});
type State = z.infer<typeof stateSchema>;

/** The folder of `--transcripts`: each trial to read and to replay, and what `--resume` goes on from. */
export class EvaluationFolder {
  readonly #path: string;
  #state: State;

  private constructor(path: string, state: State) {
    this.#path = path;
    this.#state = state;
    this.#write({});
  }

  static async open(path: string, plan: Plan, resume: boolean): Promise<EvaluationFolder> {
    const file = join(path, STATE_FILE);
    checkOutputs({}, { writes: [file] });
    const fresh = { fingerprint: fingerprintOf(plan), finished: false, runs: [], tokens: 0, open: [] };
    if (!existsSync(file)) return new EvaluationFolder(path, fresh);
    const found = stateSchema.safeParse(tryParse(await readText(file, MAX_STATE_BYTES))).data;
    if (!found) throw usageError(`${file} is not the progress of an evaluation. Name another folder.`);
    const left = leftAfter(found);
    if (resume)
      return new EvaluationFolder(path, {
        ...found,
        ...progressFrom({ ...found, left_behind: left }, plan),
        finished: false,
      });
    if (!found.finished && found.runs.some(({ counted }) => counted))
      throw usageError(
        `${path} holds an unfinished evaluation. Give --resume to go on with it, or name another folder.`,
      );
    for (const name of readdirSync(path)) if (TRANSCRIPT_FILE.test(name)) rmSync(join(path, name));
    const isRetry = !found.finished && found.fingerprint === fresh.fingerprint;
    return new EvaluationFolder(path, { ...fresh, ...(isRetry && { open: found.open, left }) });
  }

  get earlier(): Evaluating['earlier'] {
    return this.#state;
  }

  keepOpen(open: OpenResource[]): void {
    if (toJson(open) !== toJson(this.#state.open)) this.#write({ open });
  }

  keepTrial(result: TrialResult, progress: Progress, transcript: SessionRecording | undefined): void {
    const stem = join(this.#path, `trial-${result.number}`);
    const rows = transcriptRows(result, transcript?.events ?? []);
    save(`${stem}.txt`, rows.map(([label, text]) => `${label}: ${printable(text)}\n`).join('\n'));
    if (transcript) save(`${stem}.json`, `${printableJson(transcript)}\n`);
    this.keepProgress(progress);
  }

  /** Between trials, when nothing is open. */
  keepProgress(progress: Progress): void {
    this.#write({ ...progress, open: [] });
  }

  finish(): void {
    this.#write({ finished: true });
  }

  /** By way of another file, so that a kill leaves the old state or the new. */
  #write(changes: Partial<State>): void {
    const file = join(this.#path, STATE_FILE);
    this.#state = { ...this.#state, ...changes };
    save(`${file}.new`, `${printableJson(this.#state)}\n`);
    renameSync(`${file}.new`, file);
  }
}
