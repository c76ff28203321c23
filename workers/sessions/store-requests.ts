import type { PageOptions } from '../browser/client.ts';
import type { CallInput, CallReply } from '../contract/call.ts';
import { callTool } from '../core/inspect/call.ts';
import { discoverOnRecord, listToolsOnRecord, type RecordedRead, startCall } from '../core/inspect/on-record.ts';
import type { RequestContext } from '../core/inspect/request-context.ts';
import type { BeforeWrite } from '../core/transports/connection.ts';
import type { Bindings } from '../runtime/bindings.ts';
import type { Caller } from '../runtime/caller.ts';
import { createRequestContext } from '../runtime/request-context.ts';
import { delayingStop } from '../runtime/stopping.ts';
import { withRememberedTool } from './allowed-tools.ts';
import { CallRecorder } from './call-recorder.ts';
import { fallbackMemory } from './fallbacks.ts';
import { watchMcpSessions } from './mcp-sessions.ts';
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

/** Makes a read of a store into one that a session records, if it has room for the event. */
function inSession<Input, Reply>(
  read: RecordedRead<Input, Reply>,
): (state: SessionState, requester: Requester, input: Input) => Promise<Reply> {
  return (state, requester, input) =>
    state.withRoom(() =>
      read(input, contextFor(state, requester), requester.runId, (draft) => {
        watchMcpSessions(state);
        state.record(() => draft);
      }),
    );
}

export const discoverInSession = inSession(discoverOnRecord);
export const listToolsInSession = inSession(listToolsOnRecord);

/** A write is on disk before it is sent, so a crash cannot hide it. */
export function callInSession(
  state: SessionState,
  requester: Requester,
  input: CallInput & PageOptions,
): Promise<CallReply> {
  const call = async (delayStop: () => Promise<unknown>): Promise<CallReply> => {
    const context = contextFor(state, requester);
    const recorder = new CallRecorder(state, input, await startCall(input, context, requester.runId));
    const beforeWrite: BeforeWrite = (attempt) => delayStop().then(() => recorder.note(attempt));
    const requestContext = { ...context, beforeWrite };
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
