import type { Ending, ShoppingTask, StoreInfo, ToolReply } from '../shopper/journey.ts';
import { nextMove, withUnvetted } from '../shopper/shopper.ts';
import { followUpIn, readTask } from '../shopper/task.ts';
import { sleep } from '../time.ts';
import { estimateTokens } from '../tokens.ts';
import { type Agent, callId, type Entry, type Turn, type TurnRequest } from './conversation.ts';

interface Setting {
  /** Orders need no approval: it is a test store, or the run has permission. */
  mayOrder: boolean;
  /** A person is asked before a tool of unknown effect is called, or it is a test store. */
  asksFirst?: boolean;
  allowedTools?: readonly string[];
  /** Fixed for the run, since a stay's dates are worked out from it again at each step. */
  startedAt: number;
}

const SAYS_PAY = /\bpay\b|\bplace (?:the|an|my) order\b/i;
const NOT_TOLD_TO_PAY = 'At a real store I need allow_purchase, or to be told to “pay”.';

/** The scripted shopper behind the `Agent` interface. It reads no prompt and uses no tokens. */
export function scriptedAgent(store: StoreInfo, setting: Setting): Agent {
  const storeInfo = setting.asksFirst === false ? withUnvetted(store, setting.allowedTools) : store;
  async function takeTurn({ entries, number, signal }: TurnRequest): Promise<Turn> {
    const { task, replies } = currentTask(entries, storeInfo, setting);
    const move = nextMove(task, storeInfo, replies);
    if ('tool' in move && move.waitMs) await sleep(move.waitMs, signal);
    const calls = 'tool' in move ? [{ id: callId(number, 0), tool: move.tool, arguments: move.arguments }] : [];
    const text = 'ending' in move ? `${move.say} (This is a script, not a model.)` : move.say;
    return {
      kind: 'answered',
      text,
      calls,
      memory: null,
      ...('ending' in move && { gaveUp: whyItGaveUp(move, task, replies.length, store) }),
      tokens: { input: 0, output: 0 },
      estimated: false,
      exchanges: [],
    };
  }
  return { toolTokens: estimateTokens(store.tools), takeTurn };
}

function whyItGaveUp(
  { ending, withheld }: Ending,
  { order, requirements }: ShoppingTask,
  calls: number,
  { page, paymentHandlers }: StoreInfo,
): 'task' | 'store' | undefined {
  if (ending === 'no_item') return calls === 0 && !requirements?.isImpossible ? 'task' : undefined;
  // A page's tools follow no protocol, so the script only guesses at their order.
  if (ending === 'stuck') return page ? 'task' : 'store';
  return withheld && order && !page && !requirements?.doubt && paymentHandlers.length === 0 ? 'store' : undefined;
}

type Result = Extract<Entry, { role: 'tool' }>;

function repliesIn(results: Result[]): ToolReply[] {
  return results.map(({ reply }) => reply ?? { ok: false, payload: null });
}

/** A follow-up that says only "pay" or "go on" continues the last task. Any other starts a new one. */
function currentTask(
  entries: readonly Entry[],
  storeInfo: StoreInfo,
  { mayOrder, startedAt }: Setting,
): { task: ShoppingTask; replies: ToolReply[] } {
  let task = readTask('', startedAt);
  let results: Result[] = [];
  for (const [index, entry] of entries.entries()) {
    if (entry.role === 'tool') results.push(entry);
    if (entry.role !== 'user') continue;
    const followUp = index > 0 && followUpIn(entry.text);
    if (!followUp) {
      task = readTask(entry.text, startedAt);
      // It has only a test token, so "buy" alone is no reason to ask a person about a real order.
      if (task.requirements && task.order && !mayOrder && !SAYS_PAY.test(entry.text))
        task.requirements.doubt ??= NOT_TOLD_TO_PAY;
      results = [];
      continue;
    }
    results = results.filter(({ error }) => error?.code !== 'purchase_declined');
    if (followUp !== 'pay' || !task.requirements) continue;
    // A run that was cut short has shown the person nothing to agree to.
    const last = entries[index - 1];
    const move = nextMove(task, storeInfo, repliesIn(results));
    const wasShown =
      last?.role === 'assistant' &&
      last.calls.length === 0 &&
      'ending' in move &&
      move.stage !== 'search' &&
      move.ending !== 'browsed';
    task = {
      ...task,
      order: true,
      requirements: { ...task.requirements, confirmed: task.requirements.confirmed || wasShown },
    };
  }
  return { task, replies: repliesIn(results) };
}
