import type { PageOptions } from '../../workers/browser/client.ts';
import type { CallInput, CallReply } from '../../workers/contract/call.ts';
import type { DiscoverInput, DiscoverReply } from '../../workers/contract/discover.ts';
import type { EventOf } from '../../workers/contract/timeline.ts';
import type { ToolsInput, ToolsReply } from '../../workers/contract/tools.ts';
import { callTool } from '../../workers/core/inspect/call.ts';
import { discover } from '../../workers/core/inspect/discover.ts';
import { listTools } from '../../workers/core/inspect/tools.ts';
import type { Visitor } from '../../workers/core/inspect/visitor.ts';
import { type RequestOnRecord, requestOnRecord, type StoreRequest } from '../../workers/core/session/request.ts';
import type { BeforeWrite } from '../../workers/core/transports/link.ts';
import type { Caller } from '../../workers/runtime/caller.ts';
import { delayingStop } from '../../workers/runtime/stopping.ts';
import { createVisitor } from '../../workers/runtime/visitor.ts';
import { withRememberedTool } from './allowed-tools.ts';
import { CallRecorder } from './call-recorder.ts';
import { fallbackMemory } from './fallbacks.ts';
import type { CallFacts } from './schema.ts';
import type { SessionState } from './state.ts';

/** Who is visiting a store from this session. An agent run also names itself, and can be cancelled. */
export interface Visit {
  caller: Caller;
  runId?: string;
  signal?: AbortSignal;
}

interface Visited<Reply> {
  reply: Reply;
  fields: Pick<EventOf<'call'>, 'at' | 'merchant' | 'target' | 'duration_ms' | 'run_id'>;
}

function visitorFor(state: SessionState, { caller, signal }: Visit): Visitor {
  return { ...createVisitor(state.env, caller, state.row.id), fallbacks: fallbackMemory(state), signal };
}

function timingSince(startedAt: number): { at: string; duration_ms: number } {
  return { at: new Date(startedAt).toISOString(), duration_ms: Date.now() - startedAt };
}

/** Makes one request of a store, if the session has room for its event, and hands `record` what that event needs. */
function visitStore<Reply>(
  state: SessionState,
  visit: Visit,
  request: StoreRequest,
  perform: (visitor: Visitor) => Promise<Reply>,
  record: (visited: Visited<Reply>) => Reply,
): Promise<Reply> {
  return state.withRoom(async () => {
    const startedAt = Date.now();
    const reply = await perform(visitorFor(state, visit));
    const { merchant, target } = requestOnRecord(request);
    const { runId } = visit;
    return record({ reply, fields: { ...timingSince(startedAt), merchant, target, ...(runId && { run_id: runId }) } });
  });
}

export function discoverInSession(state: SessionState, visit: Visit, input: DiscoverInput): Promise<DiscoverReply> {
  const record = ({ reply, fields }: Visited<DiscoverReply>): DiscoverReply => {
    state.record(() => ({ type: 'discover', ...fields, ...reply }));
    return reply;
  };
  return visitStore(state, visit, input, (visitor) => discover(input, visitor), record);
}

export function listToolsInSession(state: SessionState, visit: Visit, input: ToolsInput): Promise<ToolsReply> {
  const record = ({ reply, fields }: Visited<ToolsReply>): ToolsReply => {
    state.record(() => ({ type: 'tools', ...fields, ...reply }));
    return reply;
  };
  return visitStore(state, visit, input, (visitor) => listTools(input, visitor), record);
}

/** Calls a tool, an endpoint's or a page's. A write is on disk before it is sent, so a crash cannot hide it. */
export function callInSession(state: SessionState, visit: Visit, input: CallInput & PageOptions): Promise<CallReply> {
  const startedAt = Date.now();
  const { tool } = input;
  let onRecord: RequestOnRecord | undefined;
  const facts = (): CallFacts => {
    onRecord ??= requestOnRecord(input);
    const { runId } = visit;
    const timing = timingSince(startedAt);
    return {
      ...timing,
      ...onRecord,
      ...(runId && { run_id: runId }),
      tool,
      requested_transport: input.transport ?? 'auto',
    };
  };
  const call = async (delayStop: () => Promise<unknown>): Promise<CallReply> => {
    const recorder = new CallRecorder(state, input, facts);
    const beforeWrite: BeforeWrite = (attempt) => delayStop().then(() => recorder.note(attempt));
    try {
      return recorder.record(await perform(state, visit, withRememberedTool(state, input), beforeWrite));
    } catch (error) {
      recorder.abandon(error);
      throw error;
    }
  };
  return state.withRoom(() => delayingStop(state.env, call));
}

async function perform(
  state: SessionState,
  visit: Visit,
  input: CallInput & PageOptions,
  beforeWrite: BeforeWrite,
): Promise<CallReply> {
  if (input.transport !== 'webmcp') return callTool(input, { ...visitorFor(state, visit), beforeWrite });
  const { callPageTool } = await import('../../workers/browser/page-tools.ts');
  return callPageTool(state.env, visit.caller, input, beforeWrite);
}
