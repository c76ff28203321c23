import { drizzle } from 'drizzle-orm/durable-sqlite';
import type { EventDraft, LiveDelta, TimelineEvent } from '../contract/timeline.ts';
import { limits } from '../core/limits.ts';
import { notFound, RequestError } from '../core/request-error.ts';
import { plural } from '../core/text.ts';
import type { Bindings } from '../runtime/bindings.ts';
import { mcpSessions, scopeOf } from '../runtime/request-context.ts';
import { Deadlines } from './deadlines.ts';
import { broadcast, closeSockets } from './live.ts';
import { noteMerchant } from './merchants.ts';
import { migrate } from './migrate.ts';
import { type SessionDb, type SessionRow, session } from './schema.ts';
import { readPage, writeEvent } from './timeline.ts';

/** Changes are gathered for this long before the list in D1 hears of them. */
const LISTING_DELAY_MS = 500;
const DELETED_CLOSE_CODE = 4404;

/** An open session: what every module of the object works through. */
export class SessionState {
  readonly ctx: DurableObjectState;
  readonly env: Bindings;
  readonly db: SessionDb;
  readonly deadlines: Deadlines;
  /** Work that was in flight at deletion still holds this state, and must write nothing. */
  deleted = false;
  /** For each job that is streaming, one delta with all of it so far, for a socket that opens late. */
  readonly progress = new Map<string, LiveDelta>();
  #row: SessionRow;
  /** Requests on their way to a store, each of which will need an event. */
  readonly #underWay = new Set<Promise<unknown>>();
  #listingDue = 0;

  /** Opens the session in this object's storage, or creates it from `fresh`. */
  constructor(ctx: DurableObjectState, env: Bindings, fresh?: typeof session.$inferInsert) {
    this.ctx = ctx;
    this.env = env;
    this.db = drizzle(ctx.storage);
    this.deadlines = new Deadlines(this.db, ctx.storage);
    migrate(ctx, this.db);
    const row = fresh ? this.db.insert(session).values(fresh).returning().get() : this.db.select().from(session).get();
    if (!row) throw new Error('A session has tables but no row.');
    this.#row = row;
  }

  get row(): Readonly<SessionRow> {
    return this.#row;
  }

  update(changes: Partial<SessionRow>): void {
    this.db.update(session).set(changes).run();
    this.#row = { ...this.#row, ...changes };
  }

  assertRoom(): void {
    const reached =
      (this.#row.eventCount + this.#underWay.size >= limits.sessionEvents && plural(limits.sessionEvents, 'event')) ||
      (this.#row.bytes >= limits.sessionBytes && `${limits.sessionBytes / 1024 / 1024} MiB`);
    if (!reached) return;
    throw new RequestError(409, 'session_full', `This session has reached its limit of ${reached}. Start a new one.`);
  }

  /** Refuses before `work` contacts a store if there would be no room to record it, and keeps that room meanwhile. */
  async withRoom<T>(work: () => Promise<T>): Promise<T> {
    this.assertRoom();
    const working = work();
    this.#underWay.add(working);
    try {
      return await working;
    } finally {
      this.#underWay.delete(working);
    }
  }

  /** Resolves once the requests that are under way now have been recorded. */
  async afterRequests(): Promise<void> {
    await Promise.allSettled(this.#underWay);
  }

  /**
   * Appends the event that `build` returns, in one transaction with whatever `build` writes. The platform holds back
   * the reply and the broadcast until that is on disk, so a call that was answered survives a crash.
   */
  record<Draft extends EventDraft>(build: (seq: number) => Draft): Draft & { seq: number } {
    if (this.deleted) throw notFound('session');
    const before = this.#row;
    const seq = before.eventCount + 1;
    const write = (): Draft & { seq: number } => {
      const event = { seq, ...build(seq) };
      this.#count(event as TimelineEvent);
      return event;
    };
    let event: Draft & { seq: number };
    try {
      event = this.ctx.storage.transactionSync(write);
    } catch (error) {
      this.#row = before;
      this.deadlines.arm();
      throw error;
    }
    this.#updateListingSoon();
    broadcast(this.ctx, () => readPage(this.db, seq - 1, 1).events[0]);
    return event;
  }

  /** Tells whoever is watching, and stores nothing. */
  announce(delta: LiveDelta): void {
    broadcast(this.ctx, () => delta);
  }

  async destroy(): Promise<void> {
    this.deleted = true;
    this.deadlines.stop();
    // A call that is still at the store would be cut off with its MCP session.
    this.ctx.waitUntil(
      this.afterRequests().then(() => mcpSessions.endAll(scopeOf(this.#row.workspaceId, this.#row.id))),
    );
    closeSockets(this.ctx, DELETED_CLOSE_CODE, 'The session was deleted.');
    await Promise.all([this.ctx.storage.deleteAlarm(), this.ctx.storage.deleteAll()]);
  }

  #count(event: TimelineEvent): void {
    const { bytes, failureCount, merchant } = this.#row;
    const contacted = event.type !== 'webhook' && 'merchant' in event && event.merchant;
    if (contacted && contacted !== merchant) noteMerchant(this, contacted);
    this.update({
      eventCount: event.seq,
      bytes: bytes + writeEvent(this.db, event),
      failureCount: failureCount + Number('ok' in event && event.ok === false),
      merchant: contacted || merchant,
      // A hold that expires by itself is no sign of use, nor is a webhook.
      ...(!(event.type === 'hold' && event.change === 'expired') &&
        event.type !== 'webhook' && { lastUsedAt: Date.now() }),
    });
  }

  #updateListingSoon(): void {
    if (this.#listingDue > Date.now()) return;
    this.#listingDue = Date.now() + LISTING_DELAY_MS;
    this.deadlines.set('listing', '', this.#listingDue);
  }
}
