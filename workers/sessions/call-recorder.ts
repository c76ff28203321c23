import { eq } from 'drizzle-orm';
import type { CallInput, CallReply } from '../contract/call.ts';
import { interruptedReply } from '../core/inspect/interrupted.ts';
import { type CallFacts, callDraft } from '../core/inspect/on-record.ts';
import { fromJson } from '../core/json-text.ts';
import { notFound, RequestError } from '../core/request-error.ts';
import { fitEvent } from '../core/session/events.ts';
import type { Write } from '../core/transports/connection.ts';
import { applyCall, closeOrderedCart } from './holds.ts';
import { claimOrderKey, type OrderKey } from './order-keys.ts';
import { callsInFlight } from './schema.ts';
import type { SessionState } from './state.ts';
import { trackRecovery } from './timeline.ts';

/** Records one call. The timeline only grows, so a write waits in a table of its own until it has an outcome. */
export class CallRecorder {
  readonly #state: SessionState;
  readonly #input: CallInput;
  readonly #facts: () => CallFacts;
  #noted: { id: string; write: Write } | undefined;
  #order: OrderKey | undefined;

  constructor(state: SessionState, input: CallInput, facts: () => CallFacts) {
    this.#state = state;
    this.#input = input;
    this.#facts = facts;
  }

  /** Resolves once the write is on disk, with the key that an order must carry. */
  async note(attempt: Write): Promise<string | undefined> {
    const state = this.#state;
    if (state.deleted) throw notFound('session');
    const facts = this.#facts();
    const { mayOrder, idempotencyKey: key, isKeyChosen = false } = attempt;
    if (mayOrder && key) this.#order ??= claimOrderKey(state, facts.merchant ?? '', this.#input, { key, isKeyChosen });
    const write = { ...attempt, idempotencyKey: this.#order?.key ?? key };
    this.#noted = { id: this.#noted?.id ?? crypto.randomUUID(), write };
    state.db
      .insert(callsInFlight)
      .values({ ...this.#noted, facts: fitEvent(facts).text })
      .onConflictDoUpdate({ target: callsInFlight.id, set: { write } })
      .run();
    await state.ctx.storage.sync();
    return this.#order?.key;
  }

  record(reply: CallReply): CallReply {
    const recorded = appendCall(this.#state, this.#facts(), reply, this.#noted?.id);
    this.#order?.settle(reply);
    return recorded;
  }

  /** A refusal comes before the call is sent. Any other error may have come after. */
  abandon(error: unknown): void {
    if (!this.#noted || this.#state.deleted) return;
    if (error instanceof RequestError) {
      forget(this.#state, this.#noted.id);
      this.#order?.settle(undefined);
    } else this.record(interruptedReply(this.#noted.write));
  }
}

/** On waking: whatever is still noted was cut off by a crash, a stop or a deploy. */
export function recordInterruptedCalls(state: SessionState): void {
  for (const { id, facts, write } of state.db.select().from(callsInFlight).all()) {
    appendCall(state, fromJson(facts), interruptedReply(write), id);
  }
}

function forget(state: SessionState, notedId: string): void {
  state.db.delete(callsInFlight).where(eq(callsInFlight.id, notedId)).run();
}

/** Adds the event, with the hold and the recovery that it brings, in place of its note. */
function appendCall(state: SessionState, facts: CallFacts, reply: CallReply, notedId?: string): CallReply {
  const call = { merchant: facts.merchant ?? '', tool: facts.tool, arguments: facts.arguments };
  const { hold } = state.record((seq) => {
    if (notedId) forget(state, notedId);
    const held = { ...reply, hold: applyCall(state, { ...call, reply }) };
    return callDraft(facts, held, trackRecovery(state.db, { ...call, seq, ok: reply.ok }));
  });
  closeOrderedCart(state, hold);
  return { ...reply, hold };
}
