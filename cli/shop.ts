import type { Failure } from '../workers/contract/common.ts';
import { openShop, storeInfoOf } from '../workers/core/agent/open-shop.ts';
import { OpenResources } from '../workers/core/client/open-resources.ts';
import { callTool } from '../workers/core/inspect/call.ts';
import { discover } from '../workers/core/inspect/discover.ts';
import type { RequestContext } from '../workers/core/inspect/request-context.ts';
import { listTools } from '../workers/core/inspect/tools.ts';
import { readDetails } from '../workers/core/shopper/details.ts';
import type { Ending, ShoppingTask, ToolReply } from '../workers/core/shopper/journey.ts';
import { nextMove, withUnvetted } from '../workers/core/shopper/shopper.ts';
import { readTask } from '../workers/core/shopper/task.ts';
import { toolReplyOf } from '../workers/core/shopper/waiting.ts';
import { sleep } from '../workers/core/time.ts';

export interface ShopInput {
  domain: string;
  task: string;
  token?: string;
  transport?: 'auto' | 'mcp' | 'rest';
  allow_purchase?: boolean;
  allow_tools?: string[];
  headers?: Record<string, string>;
  timeout_ms?: number;
}

function taskOf({ task: text, token }: ShopInput, mayOrder: boolean, now: number): ShoppingTask {
  const { rest, ...details } = readDetails(text);
  const task = { ...readTask(rest, now), ...details, payment: token ? { instruments: [{ token }] } : undefined };
  if (task.requirements && task.order && !mayOrder) task.requirements.doubt ??= 'To pay, I need --allow-purchase.';
  return task;
}

/** Sends the scripted shopper to a store, as an agent run does, and cancels what it leaves of no use. */
export async function shopAt(
  input: ShopInput,
  { signal, open = new OpenResources(), ...given }: RequestContext,
  say: (text: string) => void,
): Promise<Ending | { failure: Failure }> {
  const { domain, headers, timeout_ms, transport = 'auto', allow_purchase, allow_tools } = input;
  const target = { domain, headers, timeout_ms };
  // A call that is on its way is left to finish, or we would not know what it had opened.
  const context = { ...given, open };
  const shop = await openShop(
    { ...target, connection: transport },
    {
      context,
      discover: (asked) => discover(asked, { ...context, signal }),
      listTools: (asked) => listTools(asked, { ...context, signal }),
      callTool: (asked) => callTool(asked, context),
      isAllowed: () => false,
    },
  );
  if ('failure' in shop) return shop;
  const task = taskOf(input, shop.testStore || allow_purchase === true, context.env.now());
  const store = allow_purchase && !shop.testStore ? withUnvetted(storeInfoOf(shop), allow_tools) : storeInfoOf(shop);
  const replies: ToolReply[] = [];
  let isHandedOver = false;
  try {
    for (;;) {
      const move = nextMove(task, store, replies);
      if ('ending' in move) {
        isHandedOver = move.url !== undefined && !signal?.aborted;
        return move;
      }
      if (!signal?.aborted) say(move.say);
      if (move.waitMs && !signal?.aborted) await sleep(move.waitMs, signal);
      if (signal?.aborted) return { ending: 'stuck', stage: move.stage, say: 'I was interrupted.' };
      const reply = await shop.call(move.tool, move.arguments, { allow_purchase, allow_tools });
      if (reply.failure) say(reply.failure.message);
      replies.push(toolReplyOf(reply));
    }
  } finally {
    // A checkout whose address the person has been given stays open for them.
    if (!isHandedOver) await open.cleanUp((sent) => callTool({ ...target, ...sent }, context));
  }
}
