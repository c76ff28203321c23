import { accessTo } from '../../workers/accounts/model-keys.ts';
import type { Agent } from '../../workers/core/agent/conversation.ts';
import { drive } from '../../workers/core/agent/loop.ts';
import { changeStatus, connectionFailure, hasEnded, isActive, stoppedBy } from '../../workers/core/agent/progress.ts';
import { systemPrompt } from '../../workers/core/agent/prompts.ts';
import { settleInterruptedWrite } from '../../workers/core/agent/send-call.ts';
import { fromJson } from '../../workers/core/json-text.ts';
import { Refusal } from '../../workers/core/refusal.ts';
import { MINUTE_MS } from '../../workers/core/time.ts';
import { logError } from '../../workers/runtime/log.ts';
import type { RunOrder } from '../../workers/runtime/runs.ts';
import { unseal } from '../../workers/runtime/seal.ts';
import { createVisitor } from '../../workers/runtime/visitor.ts';
import { journalOf, type RunJournal } from './run-journal.ts';
import { type Connected, connect, disconnect } from './run-shop.ts';
import { orderPurpose, wake } from './runs.ts';
import type { SessionState } from './state.ts';

/** An alarm is stopped after 15 minutes, so a long run pauses between steps and goes on in the next. */
const STINT_MS = 3 * MINUTE_MS;

/** The handler of a run's deadline. It picks the run up wherever it was left. */
export async function driveRun(session: SessionState, id: string): Promise<void> {
  const journal = journalOf(session, id);
  const controller = new AbortController();
  journal.driving = controller;
  let order: RunOrder | undefined;
  try {
    settleInterruptedWrite(journal);
    order = await openOrder(session, journal);
    if (isActive(journal.state.run)) await work(session, journal, order, controller.signal);
  } catch (error) {
    if (session.deleted) return;
    if (!(error instanceof Refusal)) logError('run_failed', error);
    if (!controller.signal.aborted && isActive(journal.state.run))
      changeStatus(journal, journal.state, stoppedBy(error));
  } finally {
    journal.driving = undefined;
  }
  if (isActive(journal.state.run)) wake(session, journal);
  else if (order && hasEnded(journal.state.run)) await disconnect(session, order);
}

async function openOrder(session: SessionState, journal: RunJournal): Promise<RunOrder> {
  const text = await unseal(session.env, orderPurpose(journal.state.run.id), journal.sealedOrder);
  if (text) return fromJson(text);
  throw new Refusal(409, 'secret_changed', "This run's request was encrypted under another CARTWRIGHT_SECRET.");
}

async function work(session: SessionState, journal: RunJournal, order: RunOrder, signal: AbortSignal): Promise<void> {
  const { id, status, created_at } = journal.state.run;
  if (status === 'queued') changeStatus(journal, journal.state, { status: 'running' });
  const input = { ...order.input, buyer_context: journal.state.buyerContext };
  const shop = await connect(session, id, { ...order, input });
  if (signal.aborted) return;
  if ('failure' in shop) return changeStatus(journal, journal.state, connectionFailure(shop.failure));
  const today = new Date().toISOString().slice(0, 10);
  const prompt = systemPrompt(shop.promptVariant, shop.merchant, today);
  const agent = await agentFor(session, order, shop, { prompt, startedAt: Date.parse(created_at) });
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
  const stintEnd = Date.now() + STINT_MS;
  const shouldPause = (): boolean => shop.isStale() || Date.now() > stintEnd;
  await drive({ journal, shop, agent, signal, onText, shouldPause, now: Date.now });
}

async function agentFor(
  { env }: SessionState,
  { caller, input }: RunOrder,
  shop: Connected,
  { prompt, startedAt }: { prompt: string; startedAt: number },
): Promise<Agent> {
  if (input.model === 'scripted') {
    const { scriptedAgent } = await import('../../workers/core/agent/scripted.ts');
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
  const { modelAgent } = await import('../../workers/core/agent/providers/model-agent.ts');
  return modelAgent(createVisitor(env, caller).env, access, prompt, shop.tools);
}
