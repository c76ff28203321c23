import type { Failure } from '../../workers/contract/common.ts';
import type { PromptVariant } from '../../workers/contract/discover.ts';
import type { Shop } from '../../workers/core/agent/send-call.ts';
import { parseAddress } from '../../workers/core/net/address.ts';
import type { RunOrder } from './runs.ts';
import type { SessionState } from './state.ts';
import { callInSession, discoverInSession, listToolsInSession, recordCall, type Visit } from './visits.ts';

export interface Connected extends Shop {
  merchant: string;
  promptVariant: PromptVariant;
  /** The store may have other tools now, so the run has to connect again. */
  isStale(): boolean;
}

type Connecting = Promise<Connected | { failure: Failure }>;

export function connect(session: SessionState, runId: string, order: RunOrder): Connecting {
  const visit = { caller: order.caller, runId };
  return order.input.connection === 'webmcp' ? openPage(session, visit, order) : openEndpoints(session, visit, order);
}

/** Gives a store-page run's browser back. */
export async function disconnect({ env, row }: SessionState, { caller, input }: RunOrder): Promise<void> {
  if (input.connection !== 'webmcp') return;
  const { closePage } = await import('../../workers/browser/client.ts');
  await closePage(env, caller, row.id);
}

async function openEndpoints(session: SessionState, visit: Visit, { input }: RunOrder): Connecting {
  const { domain, headers, timeout_ms, buyer_context } = input;
  const target = { domain, headers, timeout_ms };
  const transport = input.connection === 'webmcp' ? 'auto' : input.connection;
  const discovery = await discoverInSession(session, visit, target);
  if (discovery.failure) return { failure: discovery.failure };
  const listing = await listToolsInSession(session, visit, { ...target, transport });
  if (listing.failure && listing.tools.length === 0) return { failure: listing.failure };
  return {
    merchant: parseAddress(domain, 'domain').host,
    promptVariant: discovery.negotiation.prompt_variant,
    testStore: discovery.test_store,
    tools: listing.tools,
    isStale: () => false,
    call: (tool, args, allow_purchase) =>
      callInSession(session, visit, { ...target, transport, buyer_context, tool, arguments: args, allow_purchase }),
  };
}

async function openPage(session: SessionState, visit: Visit, { caller, input }: RunOrder): Connecting {
  const { env } = session;
  const [{ callPageTool, readPageTools }, { locatePage }] = await Promise.all([
    import('../../workers/browser/page-tools.ts'),
    import('../../workers/browser/target.ts'),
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
    isStale: () => navigated,
    async call(tool, args, allow_purchase) {
      const request = { ...page, transport: 'webmcp' as const, tool, arguments: args, allow_purchase };
      const called = await recordCall(
        session,
        visit,
        request,
        async () => (await callPageTool(env, caller, request)).reply,
      );
      navigated = called.advice.some(({ code }) => code === 'page_navigated');
      return called;
    },
  };
}
