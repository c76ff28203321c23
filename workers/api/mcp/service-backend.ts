import type { AuditReply } from '../../contract/audit-routes.ts';
import type { AuditInput, AuditReport } from '../../contract/audits.ts';
import type { HttpProblem } from '../../contract/common.ts';
import { RequestError } from '../../core/request-error.ts';
import type { Backend, Work } from '../../mcp/backend.ts';
import type { ServiceContext } from '../../runtime/caller.ts';
import { cancelAudit, readAudit, startAudit } from '../../services/audits.ts';
import { callStoreTool, discoverStore, listStoreTools } from '../../services/inspect.ts';
import { runScenario } from '../../services/tests.ts';
import type { ApiContext } from '../http/context.ts';
import { confirmGrant } from '../http/grant.ts';
import { explainInterruption } from '../http/interruptions.ts';
import { errorResponse } from '../http/problem.ts';
import { cancelable } from './cancellations.ts';

const POLL_SECONDS = 1;

async function auditToEnd(context: ServiceContext, input: AuditInput, work: Work): Promise<AuditReply> {
  const { id } = await startAudit(context, input);
  while (!work.signal.aborted) {
    const reply = await readAudit(context, id, POLL_SECONDS);
    if (reply.status === 'finished' || reply.status === 'failed') return reply;
    work.onProgress(reply.progress?.requests ?? 0);
  }
  return cancelAudit(context, id);
}

/** Does the tools' work as the API's routes do, so with the same guards, quotas and history. */
export function serviceBackend(c: ApiContext, rpcId: unknown): Backend {
  const { db, caller, requestId } = c.var;
  const context = { env: c.env, db, caller };

  /** A job may end well after its caller lost access. */
  async function job<Result>({ signal }: Work, run: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
    const result = await cancelable(c, rpcId, signal, run);
    await confirmGrant(c);
    return result;
  }

  return {
    discover: (input) => discoverStore(context, input),
    listTools: (input) => listStoreTools(context, input),
    callTool(input) {
      const reply = callStoreTool(context, input, { fresh: true });
      // A client that hangs up must not cut a write short.
      c.executionCtx.waitUntil(reply.catch(() => undefined));
      return reply;
    },
    async audit(input, work) {
      const reply = await job(work, (signal) => auditToEnd(context, input, { ...work, signal }));
      if (reply.status === 'finished') return { report: reply as AuditReport, exchanges: reply.exchanges };
      throw new RequestError(409, 'audit_not_finished', reply.note ?? 'The audit was canceled.');
    },
    runScenario: (input, work) => job(work, (signal) => runScenario(context, input, signal)),
    async explain(error) {
      const response = errorResponse(explainInterruption(error, c.req.raw, requestId), requestId);
      const { code, detail } = await response.json<HttpProblem>();
      return `${code}: ${detail}`;
    },
  };
}
