import { asc, eq } from 'drizzle-orm';
import type { Entry } from '../core/agent/conversation.ts';
import { fromRecord, type Journal, type RunEvent, type RunState, runDraft } from '../core/agent/progress.ts';
import { notFound } from '../core/request-error.ts';
import { runEntries, runs } from '../sessions/schema.ts';
import type { SessionState } from '../sessions/state.ts';
import { fromStored, toStored } from './sealed-cards.ts';

export function storeRun(session: SessionState, state: RunState, sealedInput: string): void {
  const row = { id: state.run.id, state: toStored(session, state), sealedInput };
  session.db.insert(runs).values(row).run();
}

/** One run in its session's storage. */
export class RunJournal implements Journal {
  readonly sealedInput: string;
  unfinishedTurn: Journal['unfinishedTurn'];
  readonly #session: SessionState;
  readonly #onStatus: () => void;
  #state: RunState;

  constructor(session: SessionState, id: string, onStatus: () => void) {
    const row = session.db.select().from(runs).where(eq(runs.id, id)).get();
    if (!row) throw notFound('run');
    this.sealedInput = row.sealedInput;
    this.#session = session;
    this.#onStatus = onStatus;
    const state: RunState = fromStored(session, row.state);
    this.#state = { ...state, run: fromRecord(state.run) };
  }

  get state(): RunState {
    return this.#state;
  }

  entries(): Entry[] {
    const rows = this.#session.db
      .select({ entry: runEntries.entry })
      .from(runEntries)
      .where(eq(runEntries.runId, this.#state.run.id))
      .orderBy(asc(runEntries.position))
      .all();
    return rows.map((row) => fromStored(this.#session, row.entry));
  }

  /** The platform commits writes with no `await` between them together. */
  commit(state: RunState, { entries = [], events = [] }: { entries?: Entry[]; events?: RunEvent[] } = {}): void {
    const session = this.#session;
    if (session.deleted) throw notFound('session');
    const { id: runId, error_type: errorType } = state.run;
    session.db
      .update(runs)
      .set({ state: toStored(session, state) })
      .where(eq(runs.id, runId))
      .run();
    for (const entry of entries)
      session.db
        .insert(runEntries)
        .values({ runId, entry: toStored(session, entry) })
        .run();
    this.#state = state;
    session.progress.delete(runId);
    for (const event of events) session.record(() => runDraft(event, runId, Date.now()));
    if (!events.some((event) => event.type === 'run_status')) return;
    session.update({ errorType });
    session.deadlines.set('run_listing', runId, Date.now());
    this.#onStatus();
  }

  flush(): Promise<void> {
    return this.#session.ctx.storage.sync();
  }

  /** Has the session's alarm take the run up. */
  schedule(): void {
    this.#session.deadlines.set('run', this.#state.run.id, Date.now());
  }
}
