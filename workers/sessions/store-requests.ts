import type { PageOptions } from '../browser/client.ts';
import type { CallInput, CallReply } from '../contract/call.ts';
import type { DiscoverInput, DiscoverReply } from '../contract/discover.ts';
import type { EventDraft } from '../contract/timeline.ts';
import type { ToolsInput, ToolsReply } from '../contract/tools.ts';
import { callTool, signalsFor } from '../core/inspect/call.ts';
import { discover } from '../core/inspect/discover.ts';
import type { RequestContext } from '../core/inspect/request-context.ts';
import { listTools } from '../core/inspect/tools.ts';
import { type RequestOnRecord, requestOnRecord } from '../core/session/request.ts';
import type { BeforeWrite } from '../core/transports/connection.ts';
import type { Bindings } from '../runtime/bindings.ts';
import type { Caller } from '../runtime/caller.ts';
import { createRequestContext } from '../runtime/request-context.ts';
import { delayingStop } from '../runtime/stopping.ts';
import { withRememberedTool } from './allowed-tools.ts';
import { CallRecorder } from './call-recorder.ts';
import { fallbackMemory } from './fallbacks.ts';
import { watchMcpSessions } from './mcp-sessions.ts';
import type { CallFacts } from './schema.ts';
import type { SessionState } from './state.ts';
import { inboxNamer } from './webhooks.ts';

/** Who is asking a store from this session. An agent run also names itself. */
export interface Requester {
  caller: Caller;
  runId?: string;
}

function contextFor(state: SessionState, { caller }: Requester): RequestContext {
  return {
    ...createRequestContext(state.env, caller, state.row.id),
    fallbacks: fallbackMemory(state),
    nameInbox: inboxNamer(state),
  };
}

function stamp({ runId }: Requester, startedAt: number): Pick<CallFacts, 'at' | 'duration_ms' | 'run_id'> {
  const timing = { at: new Date(startedAt).toISOString(), duration_ms: Date.now() - startedAt };
  return runId ? { ...timing, run_id: runId } : timing;
}

/** Makes a read of a store into one that a session records, if it has room for the event. */
function recorded<Input extends DiscoverInput | ToolsInput, Reply extends DiscoverReply | ToolsReply>(
  type: 'discover' | 'tools',
  read: (input: Input, requestContext: RequestContext) => Promise<Reply>,
): (state: SessionState, requester: Requester, input: Input) => Promise<Reply> {
  return (state, requester, input) =>
    state.withRoom(async () => {
      const startedAt = Date.now();
      const reply = await read(input, contextFor(state, requester));
      watchMcpSessions(state);
      const { merchant, target } = requestOnRecord(input);
      state.record(() => ({ type, ...stamp(requester, startedAt), merchant, target, ...reply }) as EventDraft);
      return reply;
    });
}

export const discoverInSession = recorded<DiscoverInput, DiscoverReply>('discover', discover);
export const listToolsInSession = recorded<ToolsInput, ToolsReply>('tools', listTools);

/** A write is on disk before it is sent, so a crash cannot hide it. */
export function callInSession(
  state: SessionState,
  requester: Requester,
  input: CallInput & PageOptions,
): Promise<CallReply> {
  const startedAt = Date.now();
  const { tool, transport: requested_transport = 'auto' } = input;
  let onRecord: RequestOnRecord | undefined;
  let additions: Pick<CallFacts, 'raw' | 'buyer_context'> = input.raw ? { raw: true } : {};
  const facts = (): CallFacts => {
    onRecord ??= requestOnRecord(input);
    return { ...stamp(requester, startedAt), ...onRecord, tool, requested_transport, ...additions };
  };
  const call = async (delayStop: () => Promise<unknown>): Promise<CallReply> => {
    const recorder = new CallRecorder(state, input, facts);
    const beforeWrite: BeforeWrite = (attempt) => delayStop().then(() => recorder.note(attempt));
    const requestContext = { ...contextFor(state, requester), beforeWrite };
    const context = await signalsFor(input, requestContext);
    if (!input.raw && Object.keys(context).length > 0) additions = { buyer_context: context };
    try {
      return recorder.record(
        await sendCall(state.env, requester.caller, withRememberedTool(state, input), requestContext),
      );
    } catch (error) {
      recorder.abandon(error);
      throw error;
    } finally {
      watchMcpSessions(state);
    }
  };
  return state.withRoom(() => delayingStop(state.env, call));
}

/** Calls a tool, an endpoint's or a page's. */
export async function sendCall(
  env: Bindings,
  caller: Caller,
  input: CallInput & PageOptions,
  requestContext: RequestContext & { beforeWrite: BeforeWrite },
): Promise<CallReply> {
  if (input.transport !== 'webmcp') return callTool(input, requestContext);
  const { callPageTool } = await import('../browser/page-tools.ts');
  return callPageTool(env, caller, input, requestContext.beforeWrite);
}
