import { accessTo } from '../accounts/model-keys.ts';
import { drive } from '../core/agent/loop.ts';
import { prepareAgent } from '../core/agent/open-shop.ts';
import { changeStatus, connectionFailure, hasEnded, isActive, stoppedBy } from '../core/agent/progress.ts';
import { settleInterruptedWrite } from '../core/agent/send-call.ts';
import { MINUTE_MS } from '../core/time.ts';
import { createRequestContext } from '../runtime/request-context.ts';
import type { SessionState } from '../sessions/state.ts';
import type { RunJournal } from './run-journal.ts';
import { connect, disconnect, type RunRequest } from './run-shop.ts';
import type { JobRunner } from './runner.ts';

/** An alarm is stopped after 15 minutes, so a long run pauses between steps and goes on in the next. */
const SLICE_MS = 3 * MINUTE_MS;

/** Picks a run up wherever it was left. */
export async function resumeRun(session: SessionState, journal: RunJournal, runner: JobRunner): Promise<void> {
  const isWanted = (signal: AbortSignal): boolean => !signal.aborted && !session.deleted && isActive(journal.state.run);
  let opened: RunRequest | undefined;
  settleInterruptedWrite(journal);
  await runner.run<RunRequest>({
    kind: 'run',
    id: journal.state.run.id,
    sealedInput: journal.sealedInput,
    async work(request, signal) {
      opened = request;
      if (!isWanted(signal)) return;
      await work(session, journal, request, signal).catch((error) => {
        if (!session.deleted) throw error;
      });
    },
    fail(error, signal) {
      if (isWanted(signal)) changeStatus(journal, journal.state, stoppedBy(error));
    },
  });
  if (opened && hasEnded(journal.state.run)) await disconnect(session, opened);
  else if (isActive(journal.state.run) && !session.deleted) journal.schedule();
}

async function work(
  session: SessionState,
  journal: RunJournal,
  request: RunRequest,
  signal: AbortSignal,
): Promise<void> {
  const { id, status } = journal.state.run;
  if (status === 'queued') changeStatus(journal, journal.state, { status: 'running' });
  const input = { ...request.input, buyer_context: journal.state.buyerContext };
  const shop = await connect(session, id, { ...request, input });
  if (signal.aborted) return;
  if ('failure' in shop) return changeStatus(journal, journal.state, connectionFailure(shop.failure));
  const { env } = session;
  const agent = await prepareAgent(journal, input, shop, {
    env: createRequestContext(env, request.caller).env,
    access: (model) => accessTo(env, request.caller.workspaceId, model),
  });
  const onText = (turn: number, whole: string, offset: number): void => {
    const delta = { type: 'delta', kind: 'run_text', run_id: id, turn } as const;
    session.progress.set(id, { ...delta, text: whole, offset: 0 });
    session.announce({ ...delta, text: whole.slice(offset), offset });
  };
  const sliceEnd = Date.now() + SLICE_MS;
  const shouldPause = (): boolean => shop.isStale() || Date.now() > sliceEnd;
  await drive({ journal, shop, agent, signal, onText, shouldPause, now: Date.now });
}
