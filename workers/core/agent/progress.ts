import type { BuyerContext, Failure } from '../../contract/common.ts';
import type { Note } from '../../contract/discover.ts';
import type { RecordedRun, Run, RunError, RunSummary } from '../../contract/runs.ts';
import type { EventDraft } from '../../contract/timeline.ts';
import { runEnding, runStop } from '../failures/run.ts';
import { RequestError } from '../request-error.ts';
import { isoTime } from '../time.ts';
import { isOurFailure, judgeTask } from './blame.ts';
import type { Entry, ToolCall } from './conversation.ts';

/** All that a run needs, besides its conversation, to go on after a restart. Plain JSON. */
export interface RunState {
  run: Run;
  limits: { maxTurns: number; maxTokens: number; allowPurchase: boolean; allowTools?: string[] };
  /** What had been used when the latest message came, since the limits apply to each message. */
  usedBefore: { turns: number; tokens: number };
  /** The calls of the last turn that have no result yet. The first is next. */
  queue: ToolCall[];
  /** The first call is a write that has been noted as sent. Found set on waking, its outcome is unknown. */
  sending: boolean;
  /** The person's answer about the first call. */
  approved: boolean | null;
  /** What the person was asked to allow. */
  asked?: NonNullable<Run['pending']>['needs'];
  /** Tools of unknown effect that the person has declined since their latest message. */
  declined?: string[];
  /** Writes whose outcome is unknown, which are never sent again. */
  unsettled: string[];
  /** The checkout or booking last seen has totals that do not add up. */
  sawWrongSum?: boolean;
  /** The ids of all whose totals did not add up when they were last seen. */
  wrongSums?: string[];
  /** The checkouts and bookings that have been seen paid, each with the number of the task that first saw it. */
  paid?: { id: string; task: number }[];
  lastTurnCutOff: boolean;
  buyerContext?: BuyerContext;
}

type Unstamped<Event> = Event extends { type: `run_${string}` }
  ? Omit<Event, 'at' | 'exchanges' | 'run_id'> & Partial<Pick<Event & EventDraft, 'at' | 'exchanges'>>
  : never;
export type RunEvent = Unstamped<EventDraft>;

export function runDraft(event: RunEvent, runId: string, now: number): EventDraft {
  return { at: isoTime(now), exchanges: [], run_id: runId, ...event } as EventDraft;
}

export interface UnfinishedTurn {
  at: string;
  ms: number;
  text: string;
}

/** Where a run is kept. */
export interface Journal {
  readonly state: RunState;
  /** Set while the model is answering, for a cancellation to keep what it has said. */
  unfinishedTurn?: () => UnfinishedTurn;
  entries(): Entry[];
  /** Writes all of it, or none. */
  commit(state: RunState, additions?: { entries?: Entry[]; events?: RunEvent[] }): void;
  /** Resolves once what was committed would survive a crash. */
  flush(): Promise<void>;
}

export type NewRun = Pick<
  RunSummary,
  'id' | 'session_id' | 'comparison_id' | 'domain' | 'task' | 'model' | 'connection' | 'created_at'
>;

export type StatusChange = Partial<Run> & Pick<Run, 'status'>;

const MAX_PROBLEMS = 100;

export function initialState(facts: NewRun, limits: RunState['limits']): RunState {
  const run: Run = {
    ...facts,
    status: 'queued',
    pending: null,
    outcome: 'none',
    blame: null,
    error_type: null,
    error: null,
    turns: 0,
    tokens: { input: 0, output: 0 },
    time: { model_ms: 0, store_ms: 0 },
    problems: [],
    answer: null,
    diagnosis: null,
    evidence: [],
    tasks: [],
  };
  const usedBefore = { turns: 0, tokens: 0 };
  return { run, limits, usedBefore, queue: [], sending: false, approved: null, unsettled: [], lastTurnCutOff: false };
}

/** A run of release 0.1.0 has no evidence, so only its error can give it a blame. */
export function fromRecord(run: RecordedRun): Run {
  const { status, outcome, error } = run;
  const blame = error?.blame ?? null;
  const diagnosis = error && { code: error.code, message: error.message, fix: error.fix };
  return { blame, diagnosis, evidence: [], tasks: [{ status, outcome, blame }], ...run };
}

export function isActive({ status }: Pick<Run, 'status'>): boolean {
  return status === 'queued' || status === 'running';
}

export function hasEnded(run: Pick<Run, 'status'>): boolean {
  return !isActive(run) && run.status !== 'waiting';
}

export function withProblems(run: Run, tool: string, notes: Note[]): Run {
  return { ...run, problems: [...run.problems, ...notes.map((note) => ({ ...note, tool }))].slice(0, MAX_PROBLEMS) };
}

/** The run with its latest task brought up to date, and judged if it has ended. */
export function withEnding(run: Run, entries: () => Entry[]): Run {
  const judged = hasEnded(run) ? { ...run, ...judgeTask(run, entries()) } : run;
  const { status, outcome, blame, error } = judged;
  const tasks = [...run.tasks.slice(0, -1), { status, outcome, blame }];
  return { ...judged, tasks, error: error && { ...error, blame: blame ?? error.blame } };
}

/** Commits a change of status, and shows it on the timeline. */
export function changeStatus(
  journal: Journal,
  state: RunState,
  changes: StatusChange,
  { entries = [], events = [] }: { entries?: Entry[]; events?: RunEvent[] } = {},
): void {
  const run = withEnding({ ...state.run, pending: null, ...changes }, () => [...journal.entries(), ...entries]);
  const next = hasEnded(run)
    ? { ...state, run, queue: state.sending ? state.queue.slice(0, 1) : [] }
    : { ...state, run };
  journal.commit(next, { entries, events: [...events, { type: 'run_status', run }] });
}

export function failure(error: RunError): StatusChange {
  return { status: 'failed', error, error_type: error.code as Run['error_type'] };
}

/** The run never got as far as the store's tools. */
export function connectionFailure(cause: Failure): StatusChange {
  const { layer, code, message, fix } = cause;
  if (layer === 'webmcp' && (code === 'no_tools' || code === 'no_model_context')) {
    return { ...failure({ ...runEnding('no_webmcp_tools', { detail: message }), blame: 'store' }), failure: cause };
  }
  const blame = isOurFailure(cause) ? 'cartwright' : 'store';
  return { status: 'failed', failure: cause, error: { code, message, fix, blame } };
}

/** The run met one of our own limits, or a bug of ours. */
export function stoppedBy(thrown: unknown): StatusChange {
  const note =
    thrown instanceof RequestError ? runStop('limit_reached', { detail: thrown.message }) : runStop('internal_error');
  return { status: 'failed', error: { ...note, blame: 'cartwright' } };
}

/** Gives a new run its task, or an ended run a follow-up. One that `continues` the last task keeps its outcome. */
export function addMessage(
  journal: Journal,
  text: string,
  buyerContext = journal.state.buyerContext,
  continues = false,
): void {
  const { failure: _, ...run } = journal.state.run;
  const usedBefore = { turns: run.turns, tokens: run.tokens.input + run.tokens.output };
  const ending = { status: 'queued', outcome: continues ? run.outcome : 'none', blame: null } as const;
  const unjudged = { diagnosis: null, evidence: [], tasks: [...run.tasks, ending] };
  changeStatus(
    journal,
    { ...journal.state, run, usedBefore, buyerContext, approved: null, declined: [], lastTurnCutOff: false },
    { ...ending, ...unjudged, error: null, error_type: null, answer: null },
    { entries: [{ role: 'user', text }], events: [{ type: 'run_message', text }] },
  );
}

export function assertTakesFollowUp(run: Run): void {
  if (run.connection === 'webmcp') {
    const detail = 'A store-page run takes one task, since its browser closes when it ends. Start a new run.';
    throw new RequestError(409, 'one_task_per_page_run', detail);
  }
  if (hasEnded(run)) return;
  const detail =
    run.status === 'waiting'
      ? 'The run is waiting for an approval. Approve or decline the call first.'
      : 'The run is still working. Wait for it to end, or cancel it.';
  throw new RequestError(409, 'run_busy', detail);
}

export function decide(journal: Journal, approvalId: string, approved: boolean): void {
  const { run, declined = [] } = journal.state;
  if (run.pending?.id !== approvalId) {
    throw new RequestError(
      404,
      'not_found',
      'The run is not waiting for that approval. It may have been answered already.',
    );
  }
  const { tool, needs: asked } = run.pending;
  const refused = !approved && asked === 'allow_tools' ? [tool] : [];
  changeStatus(
    journal,
    { ...journal.state, approved, asked, declined: [...declined, ...refused] },
    { status: 'queued' },
  );
}

/** Cancelling a run that has ended changes nothing. */
export function cancel(journal: Journal): void {
  const { run } = journal.state;
  if (hasEnded(run)) return;
  const { at, ms = 0, text } = journal.unfinishedTurn?.() ?? {};
  journal.unfinishedTurn = undefined;
  const turn = run.turns + 1;
  const uncounted = { tools: [], cut_off: true, tokens: { input: 0, output: 0 }, estimated: true };
  const events: RunEvent[] = text ? [{ type: 'run_turn', at, turn, text, duration_ms: ms, ...uncounted }] : [];
  const spent = text ? { turns: turn, time: { ...run.time, model_ms: run.time.model_ms + ms } } : {};
  changeStatus(journal, journal.state, { status: 'cancelled', ...spent }, { events });
}
