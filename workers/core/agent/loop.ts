import type { Agent, Entry, Turn } from './conversation.ts';
import { tokenLimitError, turnLimitError } from './limits-reached.ts';
import {
  changeStatus,
  failure,
  isActive,
  type Journal,
  type RunEvent,
  type RunState,
  type StatusChange,
  type UnfinishedTurn,
} from './progress.ts';
import { providerError } from './providers/diagnose.ts';
import { type Shop, sendNextCall } from './send-call.ts';

interface Drive {
  journal: Journal;
  shop: Shop;
  agent: Agent;
  /** Aborted when the run is cancelled. It ends a wait for the model; a call to the store is left to finish. */
  signal: AbortSignal;
  now(): number;
  /** Asked between steps. True leaves the run active, for the caller to drive again. */
  shouldPause(): boolean;
  /** The turn has now said `whole`, of which the part from `offset` on is new. */
  onText(turn: number, whole: string, offset: number): void;
}

/** Works until the run ends or needs a person. Each step is committed, so this can be called again after any of them. */
export async function drive(context: Drive): Promise<void> {
  const { journal, shop, signal, now, shouldPause } = context;
  while (!signal.aborted && isActive(journal.state.run) && !shouldPause()) {
    const { queue, run, usedBefore, limits } = journal.state;
    const [call] = queue;
    if (call) await sendNextCall(journal, shop, call, now);
    else if (run.turns - usedBefore.turns < limits.maxTurns) await takeTurn(context);
    else changeStatus(journal, journal.state, failure(turnLimitError(journal.entries(), limits.maxTurns, run.model)));
  }
}

async function takeTurn({ journal, agent, signal, now, onText }: Drive): Promise<void> {
  const number = journal.state.run.turns + 1;
  const entries = journal.entries();
  const startedAt = now();
  const secondAttempt = journal.state.lastTurnCutOff;
  const at = new Date(startedAt).toISOString();
  let streamed = '';
  const hear = (piece: string, offset: number): void => {
    streamed = streamed.slice(0, offset) + piece;
    if (!signal.aborted) onText(number, streamed, offset);
  };
  const unfinished = (): UnfinishedTurn => ({ at, ms: now() - startedAt, text: agent.textToKeep?.(streamed) ?? '' });
  journal.unfinishedTurn = unfinished;
  const turn = await agent.takeTurn({ entries, number, secondAttempt, signal, onText: hear }).finally(() => {
    if (journal.unfinishedTurn === unfinished) journal.unfinishedTurn = undefined;
  });
  if (signal.aborted) return;

  const ms = now() - startedAt;
  const state = afterTurn(journal.state, turn, ms);
  const { text, tokens, estimated, exchanges } = turn;
  const event: RunEvent = {
    type: 'run_turn',
    at,
    turn: number,
    text,
    tools: state.queue.map((call) => call.tool),
    cut_off: turn.kind === 'cut_off',
    tokens,
    estimated,
    duration_ms: ms,
    exchanges,
  };
  const said: Entry[] =
    turn.kind === 'answered'
      ? [{ role: 'assistant', text, calls: turn.calls, memory: turn.memory, gaveUp: turn.gaveUp }]
      : [];
  const additions = { entries: said, events: [event] };
  const used = state.run.tokens.input + state.run.tokens.output - state.usedBefore.tokens;
  const { maxTokens } = state.limits;
  const ending =
    endingOf(turn, state, secondAttempt) ??
    (used > maxTokens && failure(tokenLimitError([...entries, ...said], agent.toolTokens, used, maxTokens)));
  if (ending) changeStatus(journal, state, ending, additions);
  else journal.commit(state, additions);
}

function afterTurn(state: RunState, turn: Turn, ms: number): RunState {
  const { run } = state;
  const tokens = { input: run.tokens.input + turn.tokens.input, output: run.tokens.output + turn.tokens.output };
  return {
    ...state,
    run: { ...run, turns: run.turns + 1, tokens, time: { ...run.time, model_ms: run.time.model_ms + ms } },
    queue: turn.kind === 'answered' ? turn.calls : [],
    lastTurnCutOff: turn.kind === 'cut_off',
  };
}

function endingOf(turn: Turn, state: RunState, secondAttempt: boolean): StatusChange | undefined {
  if (turn.kind === 'failed') return failure(turn.error);
  if (turn.kind === 'answered') return turn.calls.length === 0 ? { status: 'finished', answer: turn.text } : undefined;
  const outOfTurns = state.run.turns - state.usedBefore.turns >= state.limits.maxTurns;
  return secondAttempt || outOfTurns ? failure(providerError('cut_off', turn.reason)) : undefined;
}
