import type { CallInput, CallReply } from '../../contract/call.ts';
import type { Failure } from '../../contract/common.ts';
import type { DiscoverInput, DiscoverReply, PromptVariant } from '../../contract/discover.ts';
import type { RunInput } from '../../contract/runs.ts';
import type { ToolsInput, ToolsReply } from '../../contract/tools.ts';
import type { Environment } from '../environment.ts';
import { connect, openClient } from '../inspect/connect.ts';
import type { RequestContext } from '../inspect/request-context.ts';
import type { StoreInfo } from '../shopper/journey.ts';
import { effectOf } from '../ucp/effects.ts';
import { operationFor } from '../ucp/operations.ts';
import type { Agent } from './conversation.ts';
import { isActive, type Journal } from './progress.ts';
import { systemPrompt } from './prompts.ts';
import type { ModelAccess } from './providers/addresses.ts';
import type { Shop } from './send-call.ts';

/** How a run reaches a store: through its session, or in the command's own process. */
export interface StoreRequests {
  context: RequestContext;
  discover(input: DiscoverInput): Promise<DiscoverReply>;
  listTools(input: ToolsInput): Promise<ToolsReply>;
  callTool(input: CallInput): Promise<CallReply>;
  isAllowed: Shop['isAllowed'];
}

export interface Connected extends Shop {
  merchant: string;
  promptVariant: PromptVariant;
  /** What the script needs to know besides the tools. */
  terms: Omit<StoreInfo, 'tools'>;
  /** The store may have other tools now, so the run has to connect again. */
  isStale(): boolean;
}

export type Connecting = Promise<Connected | { failure: Failure }>;

const FALLS_BACK = new Set(['http_error', 'invalid_jsonrpc', 'connection_failed', 'dns_failed', 'tls_failed']);

/** Connects to a store's UCP endpoints. */
export async function openShop(
  input: Pick<RunInput, 'domain' | 'headers' | 'timeout_ms' | 'buyer_context' | 'connection'>,
  requests: StoreRequests,
): Connecting {
  const { domain, headers, timeout_ms, buyer_context } = input;
  const target = { domain, headers, timeout_ms };
  const transport = input.connection === 'webmcp' ? 'auto' : input.connection;
  const discovery = await requests.discover(target);
  if (discovery.failure) return { failure: discovery.failure };
  const list = (over: typeof transport): Promise<ToolsReply> => requests.listTools({ ...target, transport: over });
  const offers = (wanted: string): boolean => discovery.endpoints.some(({ transport }) => transport === wanted);
  const listing = await list(transport);
  // With MCP down, the calls will fall back one by one, and REST's operations say which there are.
  const { tools } = transport === 'auto' && mcpIsDown(listing) && offers('rest') ? await list('rest') : listing;
  if (listing.failure && tools.length === 0) return { failure: listing.failure };
  // Discovery has just filled the cache, so this asks the store nothing.
  const found = await connect(await openClient(target, requests.context));
  if (!found.ok) return found;
  const { store } = found.connection;

  // UCP has no lodging search, so a hotel's is a tool of its own with no REST form. Without it nothing can be booked.
  const needsMcp = transport === 'rest' && store.promptVariant === 'lodging' && offers('mcp');
  const overMcp = needsMcp ? (await list('mcp')).tools : [];
  const borrowed = overMcp.filter(
    ({ name, effect, needs }) => !operationFor(name) && (needs === 'allow_tools' ? effectOf(name) : effect) === 'read',
  );
  return {
    merchant: store.merchant,
    promptVariant: store.promptVariant,
    terms: store,
    testStore: discovery.test_store,
    tools: [...borrowed, ...tools],
    isStale: () => false,
    isAllowed: requests.isAllowed,
    call(tool, args, permission) {
      const via = borrowed.some(({ name }) => name === tool) ? 'mcp' : transport;
      return requests.callTool({ ...target, transport: via, buyer_context, tool, arguments: args, ...permission });
    },
  };
}

function mcpIsDown({ transport, tools, failure }: ToolsReply): boolean {
  return transport === 'mcp' && tools.length === 0 && FALLS_BACK.has(failure?.code ?? '');
}

export function storeInfoOf({ terms, tools }: Connected): StoreInfo {
  return {
    ...terms,
    tools: tools.map(({ name, description, needs, input_schema }) => ({
      name,
      description,
      needs,
      inputSchema: input_schema,
    })),
  };
}

interface Surroundings {
  env: Environment;
  access(model: Exclude<RunInput['model'], 'scripted'>): ModelAccess | Promise<ModelAccess>;
}

/** Loads the run's model or the script. Before the first turn, it notes on the timeline what a model is told. */
export async function prepareAgent(
  journal: Journal,
  input: RunInput,
  shop: Connected,
  { env, access }: Surroundings,
): Promise<Agent> {
  const prompt = systemPrompt(shop.promptVariant, shop.merchant, new Date().toISOString().slice(0, 10));
  const agent =
    input.model === 'scripted'
      ? (await import('./scripted.ts')).scriptedAgent(storeInfoOf(shop), {
          mayOrder: shop.testStore || input.allow_purchase,
          asksFirst: shop.testStore || !input.allow_purchase,
          allowedTools: input.allow_tools,
          startedAt: Date.parse(journal.state.run.created_at),
        })
      : (await import('./providers/model-agent.ts')).modelAgent(env, await access(input.model), prompt, shop.tools);
  const ready = {
    system_prompt: prompt,
    prompt_variant: shop.promptVariant,
    tool_count: shop.tools.length,
    tool_tokens: agent.toolTokens,
  };
  const { run } = journal.state;
  if (run.turns === 0 && isActive(run)) journal.commit(journal.state, { events: [{ type: 'run_ready', ...ready }] });
  return agent;
}
