import type { CallInput, CallReply } from '../contract/call.ts';
import type { Failure } from '../contract/common.ts';
import type { DiscoverInput, DiscoverReply } from '../contract/discover.ts';
import type { FollowUpInput, Run, RunInput } from '../contract/runs.ts';
import type { FallbackFilter, SessionDetail, SharedSession, SharePreview } from '../contract/sessions.ts';
import type { EventDraft, TimelinePage } from '../contract/timeline.ts';
import type { ToolsInput, ToolsReply } from '../contract/tools.ts';
import type { NewRun } from '../core/agent/progress.ts';
import type { Bindings } from './bindings.ts';
import type { Caller } from './caller.ts';
import { type Remote, remote } from './objects.ts';

export interface RunStart {
  facts: NewRun;
  input: RunInput;
  /** The store's page has been opened already, and this is what was wrong with it. */
  pageFailure?: Failure;
}

/** What anyone with a session's share link may read, masked. */
export interface SessionView {
  overview(): SharedSession;
  timeline(after: number, limit?: number): TimelinePage;
}

/** What a session's workspace may do. */
export interface SessionMethods extends SessionView {
  describe(): SessionDetail;
  discover(input: DiscoverInput): Promise<DiscoverReply>;
  listTools(input: ToolsInput): Promise<ToolsReply>;
  callTool(input: CallInput): Promise<CallReply>;
  /** Asked before work that runs outside the object and will `append` its events. */
  checkRoom(): void;
  /** Resolves once the requests that are on their way to a store have been recorded. */
  afterRequests(): Promise<void>;
  /** Records an event that is already masked, and returns its `seq`. */
  append(draft: EventDraft): number;
  startRun(start: RunStart): Promise<void>;
  /** Waits up to that long for the run to end or need a person. */
  readRun(id: string, waitSeconds: number): Promise<Run>;
  followUpRun(id: string, input: FollowUpInput): Promise<Run>;
  answerApproval(id: string, approvalId: string, approve: boolean): Run;
  cancelRun(id: string): Run;
  forgetHold(id: string): void;
  resetFallbacks(filter: FallbackFilter): void;
  previewShare(): SharePreview;
  /** Returns the link, which stays the same until it is revoked. */
  share(show?: string[]): Promise<string>;
  unshare(): Promise<void>;
  remove(): Promise<void>;
}

/** Each method refuses a caller of another workspace. */
export function sessionObject({ env, caller }: { env: Bindings; caller: Caller }, id: string): Remote<SessionMethods> {
  return remote(env.SESSIONS.getByName(id), caller);
}
