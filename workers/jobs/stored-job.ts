import { fromJson, toJson } from '../core/json-text.ts';
import { RETENTION_MS } from '../core/limits.ts';
import { notFound, RequestError } from '../core/request-error.ts';
import { openDatabase } from '../db/database.ts';
import type { Bindings } from '../runtime/bindings.ts';
import type { JobAddress, JobKind, JobMethods } from '../runtime/jobs.ts';
import { readChunked, streamChunked, writeChunked } from './chunked-store.ts';
import type { JobDefinition, JobFacts, JobStep } from './definition.ts';
import { JobRunner, sealInput } from './runner.ts';

const DEFINITIONS: Record<JobKind, () => Promise<JobDefinition>> = {
  audit: async () => (await import('./audit.ts')).auditJob,
  test: async () => (await import('./test.ts')).testJob,
  evaluation: async () => (await import('./eval.ts')).evaluationJob,
};

/** More than an interrupted job takes to clean up. */
const STOP_WAIT_SECONDS = 15;

interface JobRecord extends JobFacts {
  kind: JobKind;
  /** Dropped once the job has ended. */
  sealedInput: string | null;
  /** Of the step that is under way. */
  starts: number;
}

/** The one job in a Durable Object's storage, from its start until its reply expires. */
export class StoredJob {
  readonly #storage: DurableObjectStorage;
  readonly #env: Bindings;
  readonly #runner: JobRunner;
  #progress: object | undefined;

  constructor(storage: DurableObjectStorage, env: Bindings) {
    this.#storage = storage;
    this.#env = env;
    this.#runner = new JobRunner(env);
  }

  methodsFor(address: JobAddress): JobMethods {
    const { kind, id, caller } = address;
    const own = (): JobRecord => {
      const job = this.#record();
      if (job?.kind !== kind || job.caller.workspaceId !== caller.workspaceId) throw notFound(kind);
      return job;
    };
    const read = async (waitSeconds: number): Promise<string> => {
      own();
      await this.#runner.waitUntil(() => !this.#record()?.sealedInput, waitSeconds);
      const job = own();
      return readChunked(this.#storage.kv, 'reply') ?? this.#replySoFar(job);
    };
    const cancel = (): Promise<string> => {
      if (own().sealedInput) {
        this.#storage.kv.put('canceled', true);
        this.#runner.cancel(id);
      }
      return read(STOP_WAIT_SECONDS);
    };
    return {
      start: (domain, input) => this.#start(address, domain, input),
      resume: (input, state) => this.#resume(own, address, input, state),
      read,
      cancel,
      recording: () => {
        own();
        const stream = streamChunked(this.#storage.kv, 'recording');
        if (!stream) throw new RequestError(409, `${kind}_not_finished`, `Only a finished ${kind} has a recording.`);
        return stream;
      },
      remove: async () => {
        const job = own();
        const last = job.sealedInput ? await cancel() : undefined;
        await this.#erase(job);
        return last;
      },
    };
  }

  async alarm(): Promise<void> {
    const job = this.#record();
    if (!job) return;
    const definition = await DEFINITIONS[job.kind]();
    if (job.sealedInput) await this.#run(job, job.sealedInput, definition);
    // Each step has an alarm to itself, and so the whole of an alarm's time and requests.
    if (this.#record()?.sealedInput) return this.#storage.setAlarm(Date.now());
    const reply = readChunked(this.#storage.kv, 'reply');
    const expiresAt = Date.parse(job.askedAt) + RETENTION_MS;
    try {
      const db = openDatabase(this.#env.DB);
      const isKept = reply && Date.now() < expiresAt && (await definition.updateRow(db, fromJson(reply)));
      // It may have been resumed while the row was written.
      if (this.#record()?.sealedInput) return;
      await (isKept ? this.#storage.setAlarm(expiresAt) : this.#erase(job));
    } finally {
      this.#runner.notify();
    }
  }

  #record(): JobRecord | undefined {
    const job = this.#storage.kv.get<JobRecord>('job');
    // Release 0.1.0 stored only audits, and no kind.
    return job && { ...job, kind: job.kind ?? 'audit' };
  }

  async #start(address: JobAddress, domain: string, input: object): Promise<void> {
    const { kind, id, caller } = address;
    const sealedInput = sealInput(this.#env, kind, id, input);
    const job: JobRecord = { ...address, domain, askedAt: new Date().toISOString(), sealedInput, starts: 0 };
    const { insertRow, emptyReply } = await DEFINITIONS[kind]();
    await insertRow(openDatabase(this.#env.DB), caller.workspaceId, emptyReply(job, 'running'));
    this.#storage.kv.put('job', job);
    await this.#storage.setAlarm(Date.now());
  }

  async #resume(own: () => JobRecord, { kind, id, caller }: JobAddress, input: object, next: object): Promise<void> {
    const { kv } = this.#storage;
    const { emptyReply, updateRow } = await DEFINITIONS[kind]();
    const job = own();
    const last = readChunked(kv, 'reply');
    if (last === undefined) throw new RequestError(409, `${kind}_not_finished`, `This ${kind} is still running.`);
    const reply = emptyReply(job, 'running', undefined, fromJson(last));
    kv.delete('reply');
    kv.delete('canceled');
    writeChunked(kv, 'step', { reply, next });
    kv.put('job', { ...job, caller, sealedInput: sealInput(this.#env, kind, id, input), starts: 0 });
    await Promise.all([this.#storage.setAlarm(Date.now()), updateRow(openDatabase(this.#env.DB), reply)]);
  }

  #lastStep(): JobStep<object, unknown> | undefined {
    const text = readChunked(this.#storage.kv, 'step');
    return text === undefined ? undefined : fromJson(text);
  }

  async #replySoFar(job: JobRecord): Promise<string> {
    const last = this.#lastStep();
    if (last) return toJson(last.reply);
    const { emptyReply } = await DEFINITIONS[job.kind]();
    return toJson({ ...emptyReply(job, job.starts > 0 ? 'running' : 'queued'), progress: this.#progress });
  }

  #run(job: JobRecord, sealedInput: string, { step, emptyReply }: JobDefinition): Promise<void> {
    const { kv } = this.#storage;
    const last = this.#lastStep();
    const starts = job.starts + 1;
    const leftOpen = job.starts > 0 ? (kv.get<unknown[]>('open') ?? []) : undefined;
    let storedOpen = toJson(leftOpen ?? []);
    const onProgress = (progress: object, open: unknown[]): void => {
      this.#progress = progress;
      if (storedOpen === toJson(open) || !this.#record()) return;
      storedOpen = toJson(open);
      kv.put('open', open);
    };
    const finish = ({ reply, next, recording }: JobStep<object, unknown>): void => {
      if (!this.#record()) return;
      const goesOn = next !== undefined;
      kv.delete('open');
      if (recording) writeChunked(kv, 'recording', recording);
      writeChunked(kv, goesOn ? 'step' : 'reply', goesOn ? { reply, next } : reply);
      kv.put('job', goesOn ? { ...job, starts: 0 } : { ...job, starts, sealedInput: null });
    };
    const context = { ...job, env: this.#env, state: last?.next, leftOpen, onProgress };
    if (kv.get('canceled')) this.#runner.cancel(job.id);
    return this.#runner.run({
      ...job,
      sealedInput,
      countStart: () => {
        // No request leaves until this write is durable, so a restart always knows that an order may have been sent.
        if (this.#record()) kv.put('job', { ...job, starts });
        return starts;
      },
      work: async (input, signal) => finish(await step(input, { ...context, signal })),
      fail(error) {
        const ourFault = `Cartwright itself failed. Its log has the cause, under ${job.id}.`;
        const note = error instanceof RequestError ? error.message : ourFault;
        finish({ reply: emptyReply(job, 'failed', note, last?.reply) });
      },
    });
  }

  async #erase({ kind, id }: JobRecord): Promise<void> {
    this.#runner.cancel(id);
    await (await DEFINITIONS[kind]()).deleteRow(openDatabase(this.#env.DB), id);
    await this.#storage.deleteAlarm();
    await this.#storage.deleteAll();
  }
}
