import type { AuditReply } from '../contract/audit-routes.ts';
import type { AuditInput, AuditReport } from '../contract/audits.ts';
import { audit } from '../core/audit/audit.ts';
import type { OpenResource } from '../core/client/open-resources.ts';
import type { Environment } from '../core/environment.ts';
import type { RequestContext } from '../core/inspect/request-context.ts';
import { evidenceFor, fitExchanges } from '../core/reporters/evidence.ts';
import { RequestError } from '../core/request-error.ts';
import type { Recording } from '../core/scenarios/recording.ts';
import { requestOnRecord } from '../core/session/request.ts';
import { MINUTE_MS } from '../core/time.ts';
import { deleteAudit, insertAudit, updateAudit } from '../db/audits.ts';
import { logError } from '../runtime/log.ts';
import { createRequestContext } from '../runtime/request-context.ts';
import { sessionObject } from '../runtime/sessions.ts';
import { settingsOf } from '../runtime/settings.ts';
import { inboxOpener } from '../runtime/webhooks.ts';
import type { JobContext, JobDefinition } from './definition.ts';

/** An alarm may run for 15 minutes. */
const TIME_LIMIT_MS = 10 * MINUTE_MS;
/** Characters of body that go to a session in one call, which may carry 32 MiB. */
const TIMELINE_BUDGET = 8 * 1024 * 1024;

const RESTARTED = 'Cartwright was restarted, so the audit began again.';
const NO_SECOND_ORDER = 'The first attempt may have placed an order, so this one did not.';
const TOO_LONG = 'An audit may take 10 minutes. Try a lower `timeout_ms`.';

async function addToTimeline(
  job: JobContext<OpenResource>,
  input: AuditInput,
  report: AuditReport,
  recording: Recording,
): Promise<string | undefined> {
  if (!input.session_id) return undefined;
  const { merchant, target } = requestOnRecord(input);
  const { verdict, ok, failure, grade, started_at: at, duration_ms } = report;
  const exchanges = fitExchanges(recording.exchanges, TIMELINE_BUDGET);
  const outcome = { audit_id: job.id, verdict, ok, failure, grade };
  const event = { type: 'audit', at, merchant, target, duration_ms, exchanges, ...outcome } as const;
  try {
    await sessionObject(job, input.session_id).append(event);
    return undefined;
  } catch (error) {
    if (!(error instanceof RequestError)) logError('audit_timeline_failed', error, { audit_id: job.id });
    return "The exchanges could not be added to the session. They are in the audit's recording.";
  }
}

/** The job's caller, with the job's own inbox for webhooks. */
export function contextOf({ env, id, caller, signal }: JobContext<OpenResource>, limitMs: number): RequestContext {
  const asker = createRequestContext(env, caller, id);
  return {
    ...asker,
    env: { ...asker.env, openInbox: inboxOpener(env, id) },
    signal: AbortSignal.any([signal, AbortSignal.timeout(limitMs)]),
  };
}

function withBrowser(context: RequestContext, { env, caller }: JobContext<OpenResource>): RequestContext {
  if (settingsOf(env).CARTWRIGHT_BROWSER_MISSING) return context;
  const shakeHands: Environment['shakeHands'] = async (checkout) =>
    (await import('../browser/embedded-probe.ts')).handshakeForAudit(env, caller, checkout);
  return { ...context, env: { ...context.env, shakeHands } };
}

export const auditJob: JobDefinition<AuditInput, AuditReply, OpenResource> = {
  async step(asked, job) {
    const { id, signal, leftOpen } = job;
    const input = leftOpen ? { ...asked, allow_purchase: false, left_open: leftOpen } : asked;
    const { report, recording } = await audit(input, withBrowser(contextOf(job, TIME_LIMIT_MS), job), job.onProgress);
    const notes = [
      report.note,
      recording.interrupted && !signal.aborted && TOO_LONG,
      leftOpen && RESTARTED,
      leftOpen && asked.allow_purchase && NO_SECOND_ORDER,
      await addToTimeline(job, input, report, recording),
    ];
    const note = notes.filter(Boolean).join(' ') || null;
    const exchanges = evidenceFor(report, recording.exchanges);
    return { reply: { id, status: 'finished', ...report, exchanges, note }, recording };
  },
  emptyReply: ({ id, domain, askedAt }, status, note) => ({
    id,
    status,
    verdict: status === 'failed' ? 'inconclusive' : null,
    ok: status === 'failed' ? false : null,
    domain,
    version: null,
    grade: null,
    score: null,
    reached: 'none',
    journey: [],
    findings: [],
    fixed: [],
    passed: [],
    not_checked: [],
    disabled_rules: [],
    cost: { tokens: 0, method: '', tools: [] },
    left_behind: [],
    requests: 0,
    started_at: askedAt,
    duration_ms: 0,
    exchanges: [],
    note: note ?? null,
  }),
  insertRow: insertAudit,
  updateRow: updateAudit,
  deleteRow: deleteAudit,
};
