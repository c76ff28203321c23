import type { RunInput } from '../contract/runs.ts';
import { type Connecting, openShop } from '../core/agent/open-shop.ts';
import { addressOf } from '../core/inspect/connect.ts';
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

function openEndpoints(session: SessionState, requester: Requester, { input }: RunRequest): Connecting {
  return openShop(input, {
    context: createRequestContext(session.env, requester.caller, session.row.id),
    discover: (asked) => discoverInSession(session, requester, asked),
    listTools: (asked) => listToolsInSession(session, requester, asked),
    callTool: (asked) => callInSession(session, requester, asked),
    isAllowed: (tool) => isToolAllowed(session, addressOf(input).host, tool),
  });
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
