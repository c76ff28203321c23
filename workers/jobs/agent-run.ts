import { accessTo } from '../accounts/model-keys.ts';
import type { Agent } from '../core/agent/conversation.ts';
import { drive } from '../core/agent/loop.ts';
import { changeStatus, connectionFailure, hasEnded, isActive, stoppedBy } from '../core/agent/progress.ts';
import { systemPrompt } from '../core/agent/prompts.ts';
import { settleInterruptedWrite } from '../core/agent/send-call.ts';
import { MINUTE_MS } from '../core/time.ts';
import { createRequestContext } from '../runtime/request-context.ts';
import type { SessionState } from '../sessions/state.ts';
import type { RunJournal } from './run-journal.ts';
import { type Connected, connect, disconnect, type RunRequest } from './run-shop.ts';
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
  const { id, status, created_at } = journal.state.run;
  if (status === 'queued') changeStatus(journal, journal.state, { status: 'running' });
  const input = { ...request.input, buyer_context: journal.state.buyerContext };
  const shop = await connect(session, id, { ...request, input });
  if (signal.aborted) return;
  if ('failure' in shop) return changeStatus(journal, journal.state, connectionFailure(shop.failure));
  const today = new Date().toISOString().slice(0, 10);
  const prompt = systemPrompt(shop.promptVariant, shop.merchant, today);
  const agent = await agentFor(session, request, shop, { prompt, startedAt: Date.parse(created_at) });
  if (signal.aborted) return;
  const ready = {
    system_prompt: prompt,
    prompt_variant: shop.promptVariant,
    tool_count: shop.tools.length,
    tool_tokens: agent.toolTokens,
  };
  if (journal.state.run.turns === 0) journal.commit(journal.state, { events: [{ type: 'run_ready', ...ready }] });
  const onText = (turn: number, text: string): void =>
    session.announce({ type: 'delta', kind: 'run_text', run_id: id, turn, text });
  const sliceEnd = Date.now() + SLICE_MS;
  const shouldPause = (): boolean => shop.isStale() || Date.now() > sliceEnd;
  await drive({ journal, shop, agent, signal, onText, shouldPause, now: Date.now });
}

async function agentFor(
  { env }: SessionState,
  { caller, input }: RunRequest,
  shop: Connected,
  { prompt, startedAt }: { prompt: string; startedAt: number },
): Promise<Agent> {
  if (input.model === 'scripted') {
    const { scriptedAgent } = await import('../core/agent/scripted.ts');
    const tools = shop.tools.map(({ name, description, needs, input_schema }) => ({
      name,
      description,
      needs,
      inputSchema: input_schema,
    }));
    const setting = {
      mayOrder: shop.testStore || input.allow_purchase,
      asksFirst: shop.testStore || !input.allow_purchase,
      allowedTools: input.allow_tools,
      startedAt,
    };
    return scriptedAgent({ ...shop.terms, tools }, setting);
  }
  const access = await accessTo(env, caller.workspaceId, input.model);
  const { modelAgent } = await import('../core/agent/providers/model-agent.ts');
  return modelAgent(createRequestContext(env, caller).env, access, prompt, shop.tools);
}
