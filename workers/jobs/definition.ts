import type { Database } from '../db/database.ts';
import type { Bindings } from '../runtime/bindings.ts';
import type { Caller } from '../runtime/caller.ts';

export interface JobFacts {
  id: string;
  caller: Caller;
  domain: string;
  askedAt: string;
}

export interface JobContext<Open> extends JobFacts {
  env: Bindings;
  /** Aborted when the job is canceled or deleted. */
  signal: AbortSignal;
  /** Set when the object was restarted under the job: what the earlier attempt had open at the store. */
  leftOpen: Open[] | undefined;
  /** `progress` is shown to whoever reads the job meanwhile. `open` is stored. */
  onProgress(progress: object, open: Open[]): void;
}

/** A kind of job that has a Durable Object to itself, and begins again after a restart. */
export interface JobDefinition<Input = unknown, Reply extends object = object, Open = unknown> {
  run(input: Input, context: JobContext<Open>): Promise<{ reply: Reply; recording?: object }>;
  /** The reply while there is no result, or when none will come. */
  emptyReply(job: JobFacts, status: 'queued' | 'running' | 'failed', note?: string): Reply;
  /** The job's row in its workspace's list. `updateRow` gives false when that is gone. */
  insertRow(db: Database, workspaceId: string, reply: Reply): Promise<void>;
  updateRow(db: Database, reply: Reply): Promise<boolean>;
  deleteRow(db: Database, id: string): Promise<void>;
}
