import type { BuyerContext } from '../../workers/contract/common.ts';
import type { EventOf, TimelineEvent } from '../../workers/contract/timeline.ts';
import { findHeld, type Held, isOpen } from '../../workers/core/session/held.ts';
import { isErrorOutcome } from '../../workers/core/ucp/messages.ts';
import type { ResourceKind } from '../../workers/core/ucp/operations.ts';
import { type Change, type ToolCall, updateCall } from '../../workers/core/ucp/requests.ts';
import { readResource } from '../../workers/core/ucp/resource.ts';

export type PastCall = EventOf<'call'>;

/** All that the Shop and the lodging view know of one store. They keep no copy of it. */
export interface StoreState {
  merchant: string;
  version: string;
  /** The buyer context in force. */
  context: BuyerContext;
  /** The session's calls to the store, oldest first. */
  history: readonly PastCall[];
  cart: Held<'cart'> | undefined;
  checkout: Held<'checkout'> | undefined;
  booking: Held<'booking'> | undefined;
}

/** The call that a click needs once its turn has come, or none if nothing is left to do. It throws if it cannot be done. */
export type Plan = (state: StoreState) => ToolCall | undefined;

export function storeState(
  { merchant, version }: Pick<StoreState, 'merchant' | 'version'>,
  events: readonly TimelineEvent[],
  held: readonly Held[],
  context: BuyerContext,
): StoreState {
  return {
    merchant,
    version,
    context,
    history: events.filter((event): event is PastCall => event.type === 'call' && event.merchant === merchant),
    cart: findHeld(held, merchant, 'cart'),
    checkout: findHeld(held, merchant, 'checkout'),
    booking: findHeld(held, merchant, 'booking'),
  };
}

/** Some stores refuse an update with an empty cart that has no id. */
export function wasAnswered({ ok, payload }: Pick<PastCall, 'ok' | 'payload'>): boolean {
  const { kind, id, messages } = readResource(payload);
  const isRejected = kind !== null && id === null && messages.some(({ type }) => type === 'error');
  return ok && !isErrorOutcome(payload) && !isRejected;
}

/** An update replaces everything, so it is built on what the store holds when it is sent, not when it was clicked. */
export function change<Kind extends ResourceKind>(
  { kind, id }: Held<Kind>,
  changes: (held: Held<Kind>, state: StoreState) => Change,
): Plan {
  return (state) => {
    const held = state[kind] as Held<Kind> | undefined;
    if (held?.id !== id || !isOpen(held)) throw new Error(`The ${kind} ended before this change could be sent.`);
    return updateCall(kind, state.version, held, changes(held, state));
  };
}
