import { SIGNAL_NAMES } from '../../workers/contract/buyer-signals.ts';
import type { CallInput } from '../../workers/contract/call.ts';
import type { BuyerContext } from '../../workers/contract/common.ts';
import type { EventOf } from '../../workers/contract/timeline.ts';

export function wasMadeIn({ buyer_context: then = {} }: EventOf<'call'>, context: BuyerContext = {}): boolean {
  return SIGNAL_NAMES.every((name) => then[name] === context[name]);
}

/** What makes the same call again, with no more added to it than was added then. */
export function repeatOf(call: EventOf<'call'>): CallInput {
  const { target, tool, raw, buyer_context = {}, requested_transport: transport } = call;
  return {
    domain: target.domain,
    endpoint: target.endpoint,
    tool,
    arguments: call.arguments,
    transport,
    raw,
    buyer_context,
    stored_buyer_context: false,
  };
}
