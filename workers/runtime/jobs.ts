import type { Bindings } from './bindings.ts';
import type { Caller } from './caller.ts';
import { type Remote, remote } from './objects.ts';

/** The jobs that have a Durable Object each. */
export type JobKind = 'audit' | 'test' | 'evaluation';

export interface JobAddress {
  kind: JobKind;
  id: string;
  caller: Caller;
}

/** Replies cross as JSON text, which is how they are stored. */
export interface JobMethods {
  start(domain: string, input: object): Promise<void>;
  /** Starts a job that has ended again, with `state` as the `next` of a step before. */
  resume(input: object, state: object): Promise<void>;
  /** Waits up to that long for the job to end. */
  read(waitSeconds: number): Promise<string>;
  recording(): ReadableStream;
  /** Stops a job that is under way, and gives its reply once it has cleaned up. */
  cancel(): Promise<string>;
  /** Gives the last reply of a job that it had to stop. */
  remove(): Promise<string | undefined>;
}

export function jobObject(env: Bindings, address: JobAddress): Remote<JobMethods> {
  return remote(env.AUDITS.getByName(address.id), address);
}
