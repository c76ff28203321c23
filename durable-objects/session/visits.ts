import type { CallInput, CallReply } from '../../workers/contract/call.ts';
import type { DiscoverInput, DiscoverReply } from '../../workers/contract/discover.ts';
import type { EventOf } from '../../workers/contract/timeline.ts';
import type { ToolsInput, ToolsReply } from '../../workers/contract/tools.ts';
import { callTool } from '../../workers/core/inspect/call.ts';
import { discover } from '../../workers/core/inspect/discover.ts';
import { listTools } from '../../workers/core/inspect/tools.ts';
import type { Visitor } from '../../workers/core/inspect/visitor.ts';
import type { JsonObject } from '../../workers/core/json.ts';
import { requestOnRecord, type StoreRequest } from '../../workers/core/session/request.ts';
import type { Caller } from '../../workers/runtime/caller.ts';
import { createVisitor } from '../../workers/runtime/visitor.ts';
import { fallbackMemory } from './fallbacks.ts';
import { applyCall } from './ledger.ts';
import type { SessionState } from './state.ts';
import { trackRecovery } from './timeline.ts';

/** Who is visiting a store from this session. An agent run also names itself, and can be cancelled. */
export interface Visit {
  caller: Caller;
  runId?: string;
  signal?: AbortSignal;
}

interface Visited<Reply> {
  reply: Reply;
  fields: Pick<EventOf<'call'>, 'at' | 'merchant' | 'target' | 'duration_ms' | 'run_id'>;
  args: JsonObject;
}

/** Makes one request of a store, if the session has room for its event, and hands `record` what that event needs. */
function visitStore<Reply>(
  state: SessionState,
  { caller, runId, signal }: Visit,
  request: StoreRequest,
  perform: (visitor: Visitor) => Promise<Reply>,
  record: (visited: Visited<Reply>) => Reply,
): Promise<Reply> {
  return state.withRoom(async () => {
    const startedAt = Date.now();
    const reply = await perform({
      ...createVisitor(state.env, caller, state.row.id),
      fallbacks: fallbackMemory(state),
      signal,
    });
    const timing = { at: new Date(startedAt).toISOString(), duration_ms: Date.now() - startedAt };
    const { arguments: args, ...named } = requestOnRecord(request);
    return record({ reply, args, fields: { ...timing, ...named, ...(runId && { run_id: runId }) } });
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

export function callInSession(state: SessionState, visit: Visit, input: CallInput): Promise<CallReply> {
  return recordCall(state, visit, input, (visitor) => callTool(input, visitor));
}

/** Makes a call by way of `perform`, and records it with the hold and the recovery that it brings. */
export function recordCall(
  state: SessionState,
  visit: Visit,
  input: StoreRequest & Pick<CallInput, 'tool' | 'transport'>,
  perform: (visitor: Visitor) => Promise<CallReply>,
): Promise<CallReply> {
  return visitStore(state, visit, input, perform, ({ reply, fields, args }) => {
    const call = { merchant: fields.merchant ?? '', tool: input.tool, arguments: args };
    const { hold } = state.record((seq) => ({
      type: 'call',
      ...fields,
      ...call,
      ...reply,
      requested_transport: input.transport ?? 'auto',
      hold: applyCall(state, { ...call, reply }),
      recovers: trackRecovery(state.db, { ...call, seq, ok: reply.ok }),
      recovered_by: null,
    }));
    return { ...reply, hold };
  });
}
