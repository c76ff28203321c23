import type { Failure } from '../workers/contract/common.ts';
import { PUBLIC_LIMITS } from '../workers/core/audit/gather.ts';
import { openPaced } from '../workers/core/audit/paced.ts';
import { StoreClient } from '../workers/core/client/store-client.ts';
import { connect } from '../workers/core/inspect/connect.ts';
import type { RequestContext } from '../workers/core/inspect/request-context.ts';
import { readDetails } from '../workers/core/shopper/details.ts';
import type { Ending, ShoppingTask, StoreInfo, ToolReply } from '../workers/core/shopper/journey.ts';
import { nextMove } from '../workers/core/shopper/shopper.ts';
import { readTask } from '../workers/core/shopper/task.ts';
import { sleep } from '../workers/core/time.ts';
import { fetchTools } from '../workers/core/transports/tool-list.ts';
import { readResource } from '../workers/core/ucp/resource.ts';

const POLL_MS = 300;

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

/** Sends the scripted shopper to a store. It waits as `Retry-After` asks, and cancels what it leaves of no use. */
export async function shopAt(
  input: ShopInput,
  requestContext: RequestContext,
  say: (text: string) => void,
): Promise<Ending | { failure: Failure }> {
  const { domain, headers, timeout_ms, transport = 'auto', allow_purchase, allow_tools } = input;
  const opened = await openPaced({ domain, headers, timeout_ms }, requestContext, () => PUBLIC_LIMITS);
  const { httpClient, pacer } = opened;

  async function walk(client: StoreClient, store: StoreInfo): Promise<Ending> {
    const task = taskOf(input, httpClient.testStore || allow_purchase === true, requestContext.env.now());
    const replies: ToolReply[] = [];
    for (;;) {
      const move = nextMove(task, store, replies);
      if ('ending' in move) return move;
      say(httpClient.mask(move.say));
      if (readResource(replies.at(-1)?.payload).status === 'complete_in_progress') await sleep(POLL_MS);
      const { error, payload } = (await client.call({ tool: move.tool, arguments: move.arguments }, transport)).final;
      if (error) say(httpClient.mask(error.failure.message));
      replies.push({ ok: !error, payload });
    }
  }

  try {
    const found = await connect(opened);
    if (!found.ok) return httpClient.mask({ failure: found.failure });
    const { connection } = found;
    const client = new StoreClient(
      connection,
      { testStore: httpClient.testStore, allow_purchase, allow_tools },
      requestContext,
    );
    const { tools, error } = await fetchTools(
      connection,
      transport === 'auto' ? (client.transports[0] ?? 'mcp') : transport,
    );
    if (error && tools.length === 0) return httpClient.mask({ failure: error.failure });
    let ending: Ending | undefined;
    try {
      ending = await walk(client, { ...connection.store, tools });
      return httpClient.mask(ending);
    } finally {
      // A checkout whose address the person has been given stays open for them.
      if (!ending?.url || pacer.interruption.happened) {
        pacer.beginCleanUp();
        await client.open.cleanUp(({ transport: over, ...call }) => client.call(call, over));
      }
    }
  } finally {
    await pacer.close();
  }
}
