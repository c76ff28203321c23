import type { CallReply } from '../../contract/call.ts';
import { MAX_WAIT_MS, RETRIES, waitAskedBy } from '../http/retry-after.ts';
import { mayOrder } from '../ucp/effects.ts';
import type { Journey, ToolReply } from './journey.ts';

export function toolReplyOf({ ok, payload, exchanges }: Pick<CallReply, 'ok' | 'payload' | 'exchanges'>): ToolReply {
  const response = ok ? undefined : exchanges.at(-1)?.response;
  return { ok, payload, retryAfterMs: response ? waitAskedBy({ ...response, text: response.body }) : undefined };
}

/** Repeats a call that the store turned away, after the wait that it asked for, within the limits that an audit has. */
export function* patiently(journey: Journey): Journey {
  let waitedMs = 0;
  let move = journey.next();
  while (!move.done) {
    const call = move.value;
    let reply = yield call;
    for (let retries = 0; reply.retryAfterMs !== undefined && !mayOrder({ name: call.tool }); retries++) {
      const waitMs = reply.retryAfterMs;
      const asked = `The store asked me to wait ${Math.ceil(waitMs / 1000)} s`;
      waitedMs += waitMs;
      if (retries === RETRIES || waitedMs > MAX_WAIT_MS) {
        // Only the journey can say what is known of a payment.
        if (call.stage === 'order') break;
        const why = retries === RETRIES ? `after ${RETRIES + 1} tries` : `and I wait ${MAX_WAIT_MS / 1000} s at most`;
        return { ending: 'stuck', stage: call.stage, say: `${asked}, ${why}.` };
      }
      reply = yield { ...call, waitMs, say: `${asked}. Trying again after that.` };
    }
    move = journey.next(reply);
  }
  return move.value;
}
