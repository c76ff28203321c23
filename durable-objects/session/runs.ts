import type { Run, RunSummary } from '../../workers/contract/runs.ts';
import {
  addMessage,
  assertTakesFollowUp,
  cancel,
  changeStatus,
  connectionFailure,
  decide,
  initialState,
  isActive,
} from '../../workers/core/agent/progress.ts';
import { toJson } from '../../workers/core/json-text.ts';
import { openDatabase } from '../../workers/db/database.ts';
import { insertRun, updateRun } from '../../workers/db/runs.ts';
import type { RunCommand, RunStart } from '../../workers/runtime/runs.ts';
import { seal } from '../../workers/runtime/seal.ts';
import { createJournal, journalOf, type RunJournal } from './run-journal.ts';
import type { SessionState } from './state.ts';

const MODEL_TURNS = 8;
/** The script makes one call a turn, and its turns cost nothing. */
const SCRIPT_TURNS = 24;

export function orderPurpose(runId: string): string {
  return `run ${runId}`;
}

export async function startRun(session: SessionState, { facts, caller, input, pageFailure }: RunStart): Promise<void> {
  session.assertRoom();
  const maxTurns = input.max_turns ?? (input.model === 'scripted' ? SCRIPT_TURNS : MODEL_TURNS);
  const limits = {
    maxTurns,
    maxTokens: input.max_tokens,
    allowPurchase: input.allow_purchase,
    allowTools: input.allow_tools,
  };
  const state = initialState(facts, limits);
  const sealedOrder = await seal(session.env, orderPurpose(facts.id), toJson({ caller, input }));
  await insertRun(openDatabase(session.env.DB), caller.workspaceId, summarise(state.run));
  const journal = createJournal(session, state, sealedOrder);
  addMessage(journal, input.task, input.buyer_context);
  if (pageFailure) changeStatus(journal, journal.state, connectionFailure(pageFailure));
  else wake(session, journal);
}

export async function commandRun(session: SessionState, id: string, command: RunCommand): Promise<Run> {
  const journal = journalOf(session, id);
  if (command.kind === 'read') {
    await settled(journal, command.waitMs);
    return journal.state.run;
  }
  if (command.kind === 'message') {
    assertTakesFollowUp(journal.state.run);
    session.assertRoom();
    addMessage(journal, command.text, command.buyer_context);
  } else if (command.kind === 'approval') {
    decide(journal, command.approvalId, command.approve);
  } else {
    cancel(journal);
    journal.driving?.abort();
  }
  wake(session, journal);
  return journal.state.run;
}

/** The loop runs from the alarm, so that it outlives the request and comes back after a restart. */
export function wake(session: SessionState, journal: RunJournal): void {
  session.deadlines.set('run', journal.state.run.id, Date.now());
}

/** Resolves when the run ends or needs a person, or after `waitMs`. */
function settled(journal: RunJournal, waitMs: number): Promise<void> {
  if (waitMs === 0 || !isActive(journal.state.run)) return Promise.resolve();
  return new Promise((resolve) => {
    const stop = (): void => {
      clearTimeout(timer);
      journal.watchers.delete(check);
      resolve();
    };
    const check = (): void => (isActive(journal.state.run) ? undefined : stop());
    const timer = setTimeout(stop, waitMs);
    journal.watchers.add(check);
  });
}

function summarise({ pending: _p, error: _e, failure: _f, problems: _ps, answer: _a, ...summary }: Run): RunSummary {
  return summary;
}

export function updateRunListing(session: SessionState, id: string): Promise<void> {
  return updateRun(openDatabase(session.env.DB), summarise(journalOf(session, id).state.run), session.row.eventCount);
}
