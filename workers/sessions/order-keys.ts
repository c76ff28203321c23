import { hmac } from '@noble/hashes/hmac.js';
import { sha256 } from '@noble/hashes/sha2.js';
import { eq } from 'drizzle-orm';
import type { CallInput, CallReply } from '../contract/call.ts';
import { canonicalArguments, fingerprint } from '../core/transports/idempotency.ts';
import { readResource } from '../core/ucp/resource.ts';
import { deriveSecret } from '../runtime/seal.ts';
import { unsettledOrders } from './schema.ts';
import type { SessionState } from './state.ts';

/** An order's hold on an idempotency key, which lasts from before it is sent until its outcome is known. */
export interface OrderKey {
  key: string;
  settle(reply: CallReply | undefined): void;
}

/** Arguments may hold a card number, which a plain hash would give away. */
function digest({ env, row }: SessionState, text: string): string {
  const mac = hmac(sha256, deriveSecret(env, `orders ${row.id}`), new TextEncoder().encode(text));
  return btoa(String.fromCharCode(...mac));
}

/** Takes the key of an earlier attempt at this order whose outcome is unknown, unless the caller chose `offered`. */
export function claimOrderKey(
  state: SessionState,
  merchant: string,
  input: CallInput,
  offered: { key: string; isKeyChosen: boolean },
): OrderKey {
  const id = digest(state, `${merchant} ${fingerprint(input.tool, input.arguments ?? {})}`);
  const args = digest(state, canonicalArguments(input.arguments ?? {}));
  const thisOrder = eq(unsettledOrders.id, id);
  const earlier = state.db.select().from(unsettledOrders).where(thisOrder).get();
  const key = earlier && !offered.isKeyChosen ? earlier.key : offered.key;
  const keep = (): void => void state.db.insert(unsettledOrders).values({ id, args, key }).onConflictDoNothing().run();
  keep();

  function settle(reply: CallReply | undefined): void {
    if (state.deleted) return;
    // A store that refuses the key with other arguments has seen the first attempt, so the key has done its work.
    const isSpent = earlier !== undefined && earlier.args !== args && isRejected(reply);
    if (isSpent || (reply?.ok && !isOpen(reply))) state.db.delete(unsettledOrders).where(thisOrder).run();
    else if (isOpen(reply)) keep();
    // An attempt that was turned away says nothing about the one before it.
    else if (!earlier) state.db.delete(unsettledOrders).where(thisOrder).run();
  }
  return { key, settle };
}

function isOpen(reply: CallReply | undefined): boolean {
  return reply?.failure?.code === 'outcome_unknown' || readResource(reply?.payload).status === 'complete_in_progress';
}

function isRejected(reply: CallReply | undefined): boolean {
  const { status, store_message = '' } = reply?.failure ?? {};
  return status === 409 || /idempoten/i.test(store_message);
}
