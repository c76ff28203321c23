import type { FollowUpInput, Run, RunSummary } from '../contract/runs.ts';
import {
  addMessage,
  assertTakesFollowUp,
  cancel,
  changeStatus,
  connectionFailure,
  decide,
  initialState,
  isActive,
} from '../core/agent/progress.ts';
import { hideCardData } from '../core/http/card-data.ts';
import { openDatabase } from '../db/database.ts';
import { insertRun, updateRun } from '../db/runs.ts';
import type { Caller } from '../runtime/caller.ts';
import type { RunStart } from '../runtime/sessions.ts';
import type { SessionState } from '../sessions/state.ts';
import { RunJournal, storeRun } from './run-journal.ts';
import { JobRunner, sealInput } from './runner.ts';

const MODEL_TURNS = 8;
/** The script makes one call a turn, and its turns cost nothing. */
const SCRIPT_TURNS = 24;

function summarise(run: Run): RunSummary {
  const { pending: _p, error: _e, failure: _f, problems: _ps, answer: _a, ...rest } = run;
  const { diagnosis: _d, evidence: _ev, tasks: _t, ...summary } = rest;
  return summary;
}

/** A session's agent runs. They live in its object, so that a step and its events are written together. */
export class AgentRuns {
  readonly #session: SessionState;
  readonly #runner: JobRunner;
  readonly #journals = new Map<string, RunJournal>();

  constructor(session: SessionState) {
    this.#session = session;
    this.#runner = new JobRunner(session.env);
  }

  async start(caller: Caller, { facts, input, pageFailure }: RunStart): Promise<void> {
    const session = this.#session;
    session.assertRoom();
    const state = initialState(facts, {
      maxTurns: input.max_turns ?? (input.model === 'scripted' ? SCRIPT_TURNS : MODEL_TURNS),
      maxTokens: input.max_tokens,
      allowPurchase: input.allow_purchase,
      allowTools: input.allow_tools,
    });
    await insertRun(openDatabase(session.env.DB), caller.workspaceId, summarise(state.run));
    storeRun(session, state, sealInput(session.env, 'run', facts.id, { caller, input }));
    const journal = this.#journal(facts.id);
    addMessage(journal, input.task, input.buyer_context);
    if (pageFailure) changeStatus(journal, journal.state, connectionFailure(pageFailure));
    else journal.schedule();
  }

  async read(id: string, waitSeconds: number): Promise<Run> {
    const journal = this.#journal(id);
    await this.#runner.waitUntil(() => !isActive(journal.state.run), waitSeconds);
    return hideCardData(journal.state.run);
  }

  async followUp(id: string, { text, buyer_context }: FollowUpInput): Promise<Run> {
    const { followUpIn } = await import('../core/shopper/task.ts');
    return this.#change(id, (journal) => {
      assertTakesFollowUp(journal.state.run);
      this.#session.assertRoom();
      addMessage(journal, text, buyer_context, followUpIn(text) !== undefined);
    });
  }

  answerApproval(id: string, approvalId: string, approve: boolean): Run {
    return this.#change(id, (journal) => decide(journal, approvalId, approve));
  }

  cancel(id: string): Run {
    const run = this.#change(id, cancel);
    this.#runner.cancel(id);
    return run;
  }

  async resume(id: string): Promise<void> {
    const { resumeRun } = await import('./agent-run.ts');
    await resumeRun(this.#session, this.#journal(id), this.#runner);
  }

  updateListing(id: string): Promise<void> {
    const { env, row } = this.#session;
    return updateRun(openDatabase(env.DB), summarise(this.#journal(id).state.run), row.eventCount);
  }

  #change(id: string, change: (journal: RunJournal) => void): Run {
    const journal = this.#journal(id);
    change(journal);
    journal.schedule();
    return hideCardData(journal.state.run);
  }

  /** There is one for each run, shared by its loop and by requests. */
  #journal(id: string): RunJournal {
    const journal = this.#journals.get(id) ?? new RunJournal(this.#session, id, () => this.#runner.notify());
    this.#journals.set(id, journal);
    return journal;
  }
}
