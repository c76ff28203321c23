import { eq } from 'drizzle-orm';
import type { Hold } from '../contract/holds.ts';
import type { EventDraft } from '../contract/timeline.ts';
import { notFound } from '../core/request-error.ts';
import { findHeld, heldAfter } from '../core/session/held.ts';
import { type AnsweredCall, expiryOf, holdAfter, holdAfterMessage, markStale } from '../core/session/holds.ts';
import { holds } from './schema.ts';
import type { SessionState } from './state.ts';
import { eventsWithHolds } from './timeline.ts';

export function listHolds(state: SessionState, merchant?: string): Hold[] {
  const rows = state.db
    .select({ hold: holds.hold })
    .from(holds)
    .where(merchant === undefined ? undefined : eq(holds.merchant, merchant))
    .all();
  return rows.map((row) => row.hold);
}

function findHold(state: SessionState, id: string): Hold | undefined {
  return state.db.select({ hold: holds.hold }).from(holds).where(eq(holds.id, id)).get()?.hold;
}

function saveHold(state: SessionState, hold: Hold): void {
  const { merchant, kind, id } = hold;
  state.db
    .insert(holds)
    .values({ merchant, kind, id, hold })
    .onConflictDoUpdate({ target: [holds.merchant, holds.kind], set: { id, hold } })
    .run();
  const expiry = expiryOf(hold);
  if (expiry === undefined) state.deadlines.clear('hold', id);
  else state.deadlines.set('hold', id, expiry);
}

/** Brings the holds up to date with a call, and returns the row that the call concerned. */
export function applyCall(state: SessionState, call: AnsweredCall): Hold | null {
  const held = listHolds(state, call.merchant);
  const hold = holdAfter(call, held, Date.now());
  if (!hold) return null;
  const replaced = held.find((row) => row.kind === hold.kind && row.id !== hold.id);
  if (replaced) state.deadlines.clear('hold', replaced.id);
  saveHold(state, hold);
  return hold;
}

/** No reply says that a cart was ordered. That is read from the timeline, once the event with its `checkout` is there. */
export function closeOrderedCart(state: SessionState, checkout: Hold | null | undefined): void {
  if (checkout?.kind !== 'checkout' || checkout.status !== 'closed') return;
  if (!listHolds(state, checkout.merchant).some(({ kind, status }) => kind === 'cart' && status !== 'closed')) return;
  const cart = findHeld(heldAfter(eventsWithHolds(state.db)), checkout.merchant, 'cart');
  if (cart?.state === 'ordered') saveHold(state, cart.hold);
}

/** A person may change or pay a checkout in its frame, where no call of ours would hear of it. Gives the event's `seq`. */
export function recordMessage(state: SessionState, draft: Extract<EventDraft, { type: 'embedded_message' }>): number {
  const hold = holdAfterMessage(draft, listHolds(state));
  const { seq } = state.record(() => {
    if (hold) saveHold(state, hold);
    return { ...draft, hold };
  });
  closeOrderedCart(state, hold);
  return seq;
}

export function expireHold(state: SessionState, id: string): void {
  const live = findHold(state, id);
  if (!live || (expiryOf(live) ?? Number.POSITIVE_INFINITY) > Date.now()) return;
  state.record(() => {
    const hold = markStale(live, 'expired');
    saveHold(state, hold);
    return { type: 'hold', at: new Date().toISOString(), change: 'expired', hold, exchanges: [] };
  });
}

/** Drops our copy. The merchant is sent nothing. */
export function forgetHold(state: SessionState, id: string): void {
  const hold = findHold(state, id);
  if (!hold) throw notFound('hold');
  state.record(() => {
    state.db.delete(holds).where(eq(holds.id, id)).run();
    state.deadlines.clear('hold', id);
    return { type: 'hold', at: new Date().toISOString(), change: 'forgotten', hold, exchanges: [] };
  });
}
