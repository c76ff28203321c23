import type { Failure } from '../contract/common.ts';
import type { PromptVariant } from '../contract/discover.ts';
import type { RunInput } from '../contract/runs.ts';
import type { ToolsReply } from '../contract/tools.ts';
import type { Shop } from '../core/agent/send-call.ts';
import { addressOf, connect as findStore, openClient } from '../core/inspect/connect.ts';
import type { StoreInfo } from '../core/shopper/journey.ts';
import { effectOf } from '../core/ucp/effects.ts';
import { operationFor } from '../core/ucp/operations.ts';
import { RELEASES } from '../core/ucp/versions.ts';
import type { Caller } from '../runtime/caller.ts';
import { createRequestContext } from '../runtime/request-context.ts';
import { isToolAllowed } from '../sessions/allowed-tools.ts';
import type { SessionState } from '../sessions/state.ts';
import { callInSession, discoverInSession, listToolsInSession, type Requester } from '../sessions/store-requests.ts';

/** What a run was asked to do, and by whom. */
export interface RunRequest {
  caller: Caller;
  input: RunInput;
}

export interface Connected extends Shop {
  merchant: string;
  promptVariant: PromptVariant;
  /** What the script needs to know besides the tools. */
  terms: Omit<StoreInfo, 'tools'>;
  /** The store may have other tools now, so the run has to connect again. */
  isStale(): boolean;
}

type Connecting = Promise<Connected | { failure: Failure }>;

const FALLS_BACK = new Set(['http_error', 'invalid_jsonrpc', 'connection_failed', 'dns_failed', 'tls_failed']);

export function connect(session: SessionState, runId: string, request: RunRequest): Connecting {
  const requester = { caller: request.caller, runId };
  return request.input.connection === 'webmcp'
    ? openPage(session, requester, request)
    : openEndpoints(session, requester, request);
}

/** Gives a store-page run's browser back. */
export async function disconnect({ env, row }: SessionState, { caller, input }: RunRequest): Promise<void> {
  if (input.connection !== 'webmcp') return;
  const { closePage } = await import('../browser/client.ts');
  await closePage(env, caller, row.id);
}

async function openEndpoints(session: SessionState, requester: Requester, { input }: RunRequest): Connecting {
  const { domain, headers, timeout_ms, buyer_context } = input;
  const target = { domain, headers, timeout_ms };
  const transport = input.connection === 'webmcp' ? 'auto' : input.connection;
  const discovery = await discoverInSession(session, requester, target);
  if (discovery.failure) return { failure: discovery.failure };
  const list = (over: typeof transport): Promise<ToolsReply> =>
    listToolsInSession(session, requester, { ...target, transport: over });
  const offers = (wanted: string): boolean => discovery.endpoints.some(({ transport }) => transport === wanted);
  const listing = await list(transport);
  // With MCP down, the calls will fall back one by one, and REST's operations say which there are.
  const { tools } = transport === 'auto' && mcpIsDown(listing) && offers('rest') ? await list('rest') : listing;
  if (listing.failure && tools.length === 0) return { failure: listing.failure };
  // Discovery has just filled the cache, so this asks the store nothing.
  const found = await findStore(
    await openClient(target, createRequestContext(session.env, requester.caller, session.row.id)),
  );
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
    isAllowed: (tool) => isToolAllowed(session, addressOf(target).host, tool),
    call(tool, args, permission) {
      const via = borrowed.some(({ name }) => name === tool) ? 'mcp' : transport;
      return callInSession(session, requester, {
        ...target,
        transport: via,
        buyer_context,
        tool,
        arguments: args,
        ...permission,
      });
    },
  };
}

function mcpIsDown({ transport, tools, failure }: ToolsReply): boolean {
  return transport === 'mcp' && tools.length === 0 && FALLS_BACK.has(failure?.code ?? '');
}

async function openPage(session: SessionState, requester: Requester, { caller, input }: RunRequest): Connecting {
  const { env } = session;
  const [{ readPageTools }, { locatePage }] = await Promise.all([
    import('../browser/page-tools.ts'),
    import('../browser/target.ts'),
  ]);
  const { domain, headers, timeout_ms } = input;
  const page = { domain, headers, timeout_ms, session_id: session.row.id, patient: true };
  const { reply, merchant } = await readPageTools(env, caller, { ...page, screenshot: false });
  if (reply.failure) return { failure: reply.failure };
  let navigated = false;
  return {
    merchant,
    // A page declares no capabilities, so there is nothing to negotiate.
    promptVariant: 'generic',
    testStore: (await locatePage(env, caller, page)).target.testStore,
    tools: reply.tools,
    terms: { page: true, version: RELEASES[3], capabilities: [], paymentHandlers: [] },
    isStale: () => navigated,
    isAllowed: (tool) => isToolAllowed(session, addressOf(page).host, tool),
    async call(tool, args, permission) {
      const request = { ...page, transport: 'webmcp' as const, tool, arguments: args, ...permission };
      const called = await callInSession(session, requester, request);
      navigated = called.advice.some(({ code }) => code === 'page_navigated');
      return called;
    },
  };
}
