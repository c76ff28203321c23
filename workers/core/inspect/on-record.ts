import type { CallInput, CallReply } from '../../contract/call.ts';
import type { DiscoverInput, DiscoverReply } from '../../contract/discover.ts';
import type { EventDraft, EventOf } from '../../contract/timeline.ts';
import type { ToolsInput, ToolsReply } from '../../contract/tools.ts';
import { type RequestOnRecord, requestOnRecord } from '../session/request.ts';
import { isoTime } from '../time.ts';
import { signalsFor } from './call.ts';
import { discover } from './discover.ts';
import type { RequestContext } from './request-context.ts';
import { listTools } from './tools.ts';

// The events of a timeline, whether a session stores them or the command keeps them in memory.

type Stamp = Pick<EventOf<'call'>, 'at' | 'duration_ms' | 'run_id'>;

/** What a call's event holds besides its reply. */
export type CallFacts = Stamp &
  Pick<EventOf<'call'>, keyof RequestOnRecord | 'tool' | 'requested_transport' | 'raw' | 'buyer_context'>;

function startClock({ env }: RequestContext, runId: string | undefined): () => Stamp {
  const startedAt = env.now();
  return () => ({ at: isoTime(startedAt), duration_ms: env.now() - startedAt, ...(runId && { run_id: runId }) });
}

export type RecordedRead<Input, Reply> = (
  input: Input,
  context: RequestContext,
  runId: string | undefined,
  record: (draft: EventDraft) => void,
) => Promise<Reply>;

function recorded<Input extends DiscoverInput | ToolsInput, Reply extends DiscoverReply | ToolsReply>(
  type: 'discover' | 'tools',
  read: (input: Input, context: RequestContext) => Promise<Reply>,
): RecordedRead<Input, Reply> {
  return async (input, context, runId, record) => {
    const stamp = startClock(context, runId);
    const reply = await read(input, context);
    const { merchant, target } = requestOnRecord(input);
    record({ type, ...stamp(), merchant, target, ...reply } as EventDraft);
    return reply;
  };
}

export const discoverOnRecord = recorded<DiscoverInput, DiscoverReply>('discover', discover);
export const listToolsOnRecord = recorded<ToolsInput, ToolsReply>('tools', listTools);

/** Starts timing a call. Its facts can be read at any time, since a session stores them before a write is sent. */
export async function startCall(input: CallInput, context: RequestContext, runId?: string): Promise<() => CallFacts> {
  const stamp = startClock(context, runId);
  const { tool, transport: requested_transport = 'auto' } = input;
  const signals = await signalsFor(input, context);
  const additions = input.raw ? { raw: true } : Object.keys(signals).length > 0 && { buyer_context: signals };
  let request: RequestOnRecord | undefined;
  return () => {
    // A bad address is for the call itself to refuse.
    request ??= requestOnRecord(input);
    return { ...stamp(), ...request, tool, requested_transport, ...additions };
  };
}

export function callDraft(facts: CallFacts, reply: CallReply, recovers: number[] = []): Omit<EventOf<'call'>, 'seq'> {
  return { type: 'call', ...facts, ...reply, recovers, recovered_by: null };
}
