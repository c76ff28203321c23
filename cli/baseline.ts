import { existsSync } from 'node:fs';
import { z } from 'zod';
import { type BaselineEntry, baselineEntrySchema } from '../workers/contract/audits.ts';
import { toJson } from '../workers/core/json-text.ts';
import { plural } from '../workers/core/text.ts';
import { findConfig, usageError } from './command.ts';
import { readJsonOption } from './input.ts';
import { checkOutputs, type OtherFiles, save } from './report.ts';

export const BASELINE_FILE = 'cartwright-baseline.json';

const fileSchema = z.object({ findings: z.array(baselineEntrySchema.extend({ store: z.string().optional() })) });
type Entry = z.infer<typeof fileSchema>['findings'][number];

type BaselineValues = { baseline?: string; 'update-baseline'?: boolean };

/** As `checkOutputs`, for a command that also has a baseline and the project's file, which no output may replace. */
export function checkGateOutputs(
  values: Parameters<typeof checkOutputs>[0] & BaselineValues & { config?: string },
  { reads = [], writes = [] }: OtherFiles,
): void {
  const { baseline, 'update-baseline': updates, config = findConfig() } = values;
  checkOutputs(values, {
    reads: [...reads, config, updates ? undefined : baseline],
    writes: [...writes, updates ? (baseline ?? BASELINE_FILE) : undefined],
  });
}

/** The known findings of one store, or of many, each under its address. */
export class BaselineFile {
  readonly #path: string;
  #entries: Entry[];

  constructor(path: string, entries: Entry[] = []) {
    this.#path = path;
    this.#entries = entries;
  }

  static async open(values: BaselineValues): Promise<BaselineFile> {
    const { baseline: path = BASELINE_FILE, 'update-baseline': updates } = values;
    if (updates ? !existsSync(path) : values.baseline === undefined) return new BaselineFile(path);
    if (!existsSync(path)) throw usageError(`There is no baseline ${path}. Make it with --update-baseline.`);
    const { data } = fileSchema.safeParse(await readJsonOption('--baseline', `@${path}`));
    if (!data) throw usageError(`${path} is not a baseline: it needs \`findings\`, each with a \`fingerprint\`.`);
    return new BaselineFile(path, data.findings);
  }

  /** `store` is given only in a run over many. */
  of(store?: string): BaselineEntry[] {
    return this.#entries.filter((entry) => entry.store === store).map(({ store: _, ...entry }) => entry);
  }

  replace(entries: BaselineEntry[], store?: string): void {
    this.#entries = [
      ...this.#entries.filter((entry) => entry.store !== store),
      ...entries.map((entry) => ({ store, ...entry })),
    ];
  }

  /** Sorted, so that a change makes a small diff. Gives a line for the log. */
  save(): string {
    const keyOf = ({ store, rule, fingerprint }: Entry): string => `${store} ${rule} ${fingerprint}`;
    const findings = this.#entries.toSorted((one, other) => (keyOf(one) < keyOf(other) ? -1 : 1));
    save(this.#path, `${toJson({ findings }, null, 2)}\n`);
    return `Wrote ${this.#path}, with ${plural(findings.length, 'known finding')}.`;
  }
}
