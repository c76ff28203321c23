import { and, asc, eq, lte } from 'drizzle-orm';
import { HOUR_MS, MINUTE_MS } from '../core/time.ts';
import { logError } from '../runtime/log.ts';
import { deadlines, type SessionDb } from './schema.ts';

export type DeadlineKind = 'access' | 'hold' | 'listing' | 'mcp_sessions' | 'retention' | 'run' | 'run_listing';

/** Runs at least once for each deadline, so it must be safe to repeat. To run again, it sets its deadline anew. */
export type DeadlineHandlers = Record<DeadlineKind, (key: string) => void | Promise<void>>;

type Deadline = typeof deadlines.$inferSelect;

/** How soon a deadline is noticed while a slow handler keeps the alarm busy. */
const POLL_MS = 100;
/** An alarm may run for 15 minutes. Past this it only checks access, and leaves the rest to the next. */
const SLICE_MS = 5 * MINUTE_MS;
const MAX_BACKOFF_MS = HOUR_MS;

function idOf(kind: string, key: string): string {
  return `${kind}:${key}`;
}

/** An object has one alarm. This keeps any number of deadlines behind it, and runs those that are due side by side. */
export class Deadlines {
  readonly #db: SessionDb;
  readonly #storage: DurableObjectStorage;
  readonly #running = new Map<string, Promise<void>>();
  /** Set again while their handler ran, so they outlive it. */
  readonly #renewed = new Set<string>();
  #armedFor: number | undefined;
  #stopped = false;

  constructor(db: SessionDb, storage: DurableObjectStorage) {
    this.#db = db;
    this.#storage = storage;
  }

  set(kind: DeadlineKind, key: string, dueAt: number): void {
    if (this.#running.has(idOf(kind, key))) this.#renewed.add(idOf(kind, key));
    this.#db
      .insert(deadlines)
      .values({ kind, key, dueAt })
      .onConflictDoUpdate({ target: [deadlines.kind, deadlines.key], set: { dueAt, failures: 0 } })
      .run();
    if (this.#armedFor === undefined) this.arm();
    else if (dueAt < this.#armedFor) this.#armAt(dueAt);
  }

  /** Sets a deadline, unless it is already set for sooner. */
  ensure(kind: DeadlineKind, key: string, dueAt: number): void {
    const isSooner = and(eq(deadlines.kind, kind), eq(deadlines.key, key), lte(deadlines.dueAt, dueAt));
    const isWaiting = !this.#running.has(idOf(kind, key)) && this.#db.select().from(deadlines).where(isSooner).get();
    if (!isWaiting) this.set(kind, key, dueAt);
  }

  clear(kind: string, key: string): void {
    this.#db
      .delete(deadlines)
      .where(and(eq(deadlines.kind, kind), eq(deadlines.key, key)))
      .run();
  }

  /** Points the alarm at the earliest deadline. */
  arm(): void {
    const next = this.#db
      .select({ dueAt: deadlines.dueAt })
      .from(deadlines)
      .orderBy(asc(deadlines.dueAt))
      .limit(1)
      .get();
    if (next) this.#armAt(next.dueAt);
  }

  /** For when the tables are about to be dropped. */
  stop(): void {
    this.#stopped = true;
  }

  async runDue(handlers: DeadlineHandlers): Promise<void> {
    const sliceEnd = Date.now() + SLICE_MS;
    for (;;) {
      if (!this.#stopped) this.#startDue(handlers, Date.now() >= sliceEnd);
      if (this.#running.size === 0) break;
      await Promise.race([...this.#running.values(), scheduler.wait(POLL_MS)]);
    }
    this.#armedFor = undefined;
    if (!this.#stopped) this.arm();
  }

  #armAt(time: number): void {
    this.#armedFor = time;
    void this.#storage.setAlarm(Math.max(time, Date.now()));
  }

  #startDue(handlers: DeadlineHandlers, sliceIsOver: boolean): void {
    for (const deadline of this.#db.select().from(deadlines).where(lte(deadlines.dueAt, Date.now())).all()) {
      const id = idOf(deadline.kind, deadline.key);
      if (this.#running.has(id) || (sliceIsOver && deadline.kind !== 'access')) continue;
      // The handler starts a turn later, once it is listed as running.
      const run = Promise.resolve()
        .then(() => handlers[deadline.kind as DeadlineKind](deadline.key))
        .then(
          () => this.#finish(deadline),
          (error) => this.#retry(deadline, error),
        )
        .finally(() => {
          this.#running.delete(id);
          this.#renewed.delete(id);
        });
      this.#running.set(id, run);
    }
  }

  #finish({ kind, key }: Deadline): void {
    if (!this.#stopped && !this.#renewed.has(idOf(kind, key))) this.clear(kind, key);
  }

  /** The platform gives up on a throwing alarm after six tries, and would take every other deadline with it. */
  #retry({ kind, key, failures }: Deadline, error: unknown): void {
    if (this.#stopped) return;
    logError('session_deadline_failed', error, { kind });
    this.#db
      .update(deadlines)
      .set({ failures: failures + 1, dueAt: Date.now() + Math.min(1000 * 2 ** failures, MAX_BACKOFF_MS) })
      .where(and(eq(deadlines.kind, kind), eq(deadlines.key, key)))
      .run();
  }
}
