import type { Failure } from '../contract/common.ts';
import type { FollowUpInput, RunInput } from '../contract/runs.ts';
import type { NewRun } from '../core/agent/progress.ts';
import type { Caller } from './caller.ts';

// What the API says to a session's object about a run.

/** What a run was asked to do, and by whom. */
export interface RunOrder {
  caller: Caller;
  input: RunInput;
}

export interface RunStart extends RunOrder {
  facts: NewRun;
  /** The store's page has been opened already, and this is what was wrong with it. */
  pageFailure?: Failure;
}

export type RunCommand =
  | { kind: 'read'; waitMs: number }
  | ({ kind: 'message' } & FollowUpInput)
  | { kind: 'approval'; approvalId: string; approve: boolean }
  | { kind: 'cancel' };
