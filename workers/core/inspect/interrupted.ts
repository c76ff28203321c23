import type { CallReply } from '../../contract/call.ts';
import { unknownOutcome } from '../client/deliver.ts';
import type { Write } from '../transports/connection.ts';

/** The reply to a write that was at the store when Cartwright stopped. */
export function interruptedReply(write: Write): CallReply {
  const failure = unknownOutcome(write, { case: write.mayOrder ? 'interrupted' : 'interrupted_write' });
  const nothing = { result: null, payload: null, fallback: null, hold: null };
  return { ok: false, failure, transport: write.transport, ...nothing, problems: [], advice: [], exchanges: [] };
}
