import type { CallInput, CallReply } from '../../workers/contract/call.ts';
import { audit } from '../../workers/core/audit/audit.ts';
import { OpenResources } from '../../workers/core/client/open-resources.ts';
import { parseAddress } from '../../workers/core/http/address.ts';
import { callTool } from '../../workers/core/inspect/call.ts';
import { discover } from '../../workers/core/inspect/discover.ts';
import type { RequestContext } from '../../workers/core/inspect/request-context.ts';
import { listTools } from '../../workers/core/inspect/tools.ts';
import { RequestError } from '../../workers/core/request-error.ts';
import { readTests } from '../../workers/core/tests/read.ts';
import { runTests } from '../../workers/core/tests/run.ts';
import type { Backend, Work } from '../../workers/mcp/backend.ts';
import { type Grant, holdsAt } from '../../workers/mcp/grant.ts';

/** How long a call gets to finish at exit, and then each cancel. */
const CLOSING_MS = 3000;

interface Visited {
  target: Pick<CallInput, 'domain' | 'headers'>;
  open: OpenResources;
}

/** Does the tools' work in this process. */
export function nodeBackend(shared: RequestContext, grant: Grant): Backend & { close(): Promise<void> } {
  const visited = new Map<string, Visited>();
  const running = new Set<Promise<unknown>>();
  const closing = new AbortController();

  /** The store's code changes between calls, so each has an empty cache. Credentials hold only where the grant does. */
  const afresh = ({ domain = '' }: { domain?: string }, signal: AbortSignal): RequestContext => ({
    ...shared,
    env: { ...shared.env, cache: shared.env.cache.fresh(), ...(!holdsAt(grant, domain) && { credentials: undefined }) },
    signal,
  });

  function tracked<Result>(work: Promise<Result>): Promise<Result> {
    running.add(work);
    return work.finally(() => running.delete(work));
  }

  /** Only its reply says what a write opened or ordered, so one that has left outlasts a cancellation. */
  function call(input: CallInput, { signal }: Work): Promise<CallReply> {
    const { domain = '', headers } = input;
    const { origin } = parseAddress(domain, 'store');
    const store = visited.get(origin) ?? { target: { domain, headers }, open: new OpenResources() };
    visited.set(origin, store);
    const stop = new AbortController();
    const abort = (): void => stop.abort();
    signal.addEventListener('abort', abort);
    const beforeWrite = async (): Promise<undefined> => {
      if (signal.aborted) throw new RequestError(409, 'cancelled', 'The call was canceled, and not sent.');
      signal.removeEventListener('abort', abort);
    };
    return callTool(input, {
      ...afresh(input, AbortSignal.any([stop.signal, closing.signal])),
      open: store.open,
      beforeWrite,
    });
  }

  return {
    discover: (input, { signal }) => discover(input, afresh(input, signal)),
    listTools: (input, { signal }) => listTools(input, afresh(input, signal)),
    callTool: (input, work) => tracked(call(input, work)),
    async audit(input, { signal, onProgress }) {
      const { report, recording } = await tracked(
        audit(input, afresh(input, signal), ({ requests }) => onProgress(requests)),
      );
      return { report, exchanges: recording.exchanges };
    },
    runScenario: async ({ scenario, ...input }, { signal, onProgress }) =>
      tracked(
        runTests(readTests(scenario, 'scenario'), input, afresh(input, signal), ({ requests }) => onProgress(requests)),
      ),
    explain(error) {
      console.error(error);
      return "Cartwright failed, through no fault of yours or the store's. The server's standard error has the cause.";
    },
    /** Waits for canceled work to clean up, and cancels the carts and checkouts that `callTool` opened. */
    async close() {
      const timer = setTimeout(() => closing.abort(), CLOSING_MS);
      await Promise.allSettled(running);
      clearTimeout(timer);
      const signal = AbortSignal.timeout(CLOSING_MS);
      await Promise.allSettled(
        [...visited.values()].map(({ target, open }) =>
          open.cleanUp((sent) => callTool({ ...target, ...sent }, afresh(target, signal))),
        ),
      );
    },
  };
}
