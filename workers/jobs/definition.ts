import type { Database } from '../db/database.ts';
import type { Bindings } from '../runtime/bindings.ts';
import type { Caller } from '../runtime/caller.ts';

export interface JobFacts {
  id: string;
  caller: Caller;
  domain: string;
  askedAt: string;
}

export interface JobContext<Open, State = unknown> extends JobFacts {
  env: Bindings;
  /** The `next` of the step before. */
  state: State | undefined;
  /** Aborted when the job is canceled or deleted. */
  signal: AbortSignal;
  /** Set when the object was restarted under this step: what the earlier attempt had open at the store. */
  leftOpen: Open[] | undefined;
  /** `progress` is shown to whoever reads the job meanwhile. `open` is stored. */
  onProgress(progress: object, open: Open[]): void;
}

/** With `next`, the job goes on: that is stored for the following step, and `reply` is what is read meanwhile. */
export interface JobStep<Reply, State> {
  reply: Reply;
  next?: State;
  recording?: object;
}

/** A kind of job that has a Durable Object to itself. After a restart, the step that was under way begins again. */
export interface JobDefinition<Input = unknown, Reply extends object = object, Open = unknown, State = unknown> {
  step(input: Input, context: JobContext<Open, State>): Promise<JobStep<Reply, State>>;
  /** The reply before any step has given one, or when the job has failed. `soFar` is that of its last step. */
  emptyReply(job: JobFacts, status: 'queued' | 'running' | 'failed', note?: string, soFar?: Reply): Reply;
  /** The job's row in its workspace's list. `updateRow` gives false when that is gone. */
  insertRow(db: Database, workspaceId: string, reply: Reply): Promise<void>;
  updateRow(db: Database, reply: Reply): Promise<boolean>;
  deleteRow(db: Database, id: string): Promise<void>;
}
