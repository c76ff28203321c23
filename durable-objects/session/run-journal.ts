import { asc, eq } from 'drizzle-orm';
import { integer, sqliteTable, text } from 'drizzle-orm/sqlite-core';
import type { EventDraft } from '../../workers/contract/timeline.ts';
import type { Entry } from '../../workers/core/agent/conversation.ts';
import type { Journal, RunEvent, RunState } from '../../workers/core/agent/progress.ts';
import { notFound } from '../../workers/core/refusal.ts';
import { jsonText } from './json-column.ts';
import { fromStored, type Stored, toStored } from './sealed-cards.ts';
import type { SessionState } from './state.ts';

const runs = sqliteTable('runs', {
  id: text().notNull(),
  state: jsonText().$type<Stored<RunState>>().notNull(),
  /** The caller and their request, which holds keys and headers. */
  sealedOrder: text('sealed_order').notNull(),
});

const runEntries = sqliteTable('run_entries', {
  position: integer().primaryKey(),
  runId: text('run_id').notNull(),
  entry: jsonText().$type<Stored<Entry>>().notNull(),
});

/** One run in its session's storage. There is one instance for each, shared by the loop and by requests. */
export class RunJournal implements Journal {
  readonly sealedOrder: string;
  /** Called after each change of status. */
  readonly watchers = new Set<() => void>();
  /** Set while the loop is at work. */
  driving: AbortController | undefined;
  readonly #session: SessionState;
  #state: RunState;

  constructor(session: SessionState, state: RunState, sealedOrder: string) {
    this.#session = session;
    this.#state = state;
    this.sealedOrder = sealedOrder;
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
    const stamp = { at: new Date().toISOString(), exchanges: [], run_id: runId };
    for (const event of events) session.record(() => ({ ...stamp, ...event }) as EventDraft);
    if (!events.some((event) => event.type === 'run_status')) return;
    session.update({ errorType });
    session.deadlines.set('run_listing', runId, Date.now());
    for (const watcher of this.watchers) watcher();
  }

  flush(): Promise<void> {
    return this.#session.ctx.storage.sync();
  }
}

const journalsBySession = new WeakMap<SessionState, Map<string, RunJournal>>();

export function createJournal(session: SessionState, state: RunState, sealedOrder: string): RunJournal {
  session.db
    .insert(runs)
    .values({ id: state.run.id, state: toStored(session, state), sealedOrder })
    .run();
  return journalOf(session, state.run.id);
}

export function journalOf(session: SessionState, id: string): RunJournal {
  const open = journalsBySession.get(session) ?? new Map<string, RunJournal>();
  journalsBySession.set(session, open);
  const known = open.get(id);
  if (known) return known;
  const row = session.db.select().from(runs).where(eq(runs.id, id)).get();
  if (!row) throw notFound('run');
  const journal = new RunJournal(session, fromStored(session, row.state), row.sealedOrder);
  open.set(id, journal);
  return journal;
}
