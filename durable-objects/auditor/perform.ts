import type { AuditReply } from '../../workers/contract/audit-routes.ts';
import type { AuditInput, AuditReport } from '../../workers/contract/audits.ts';
import { audit } from '../../workers/core/audit/audit.ts';
import type { OnProgress } from '../../workers/core/audit/gather.ts';
import type { OpenResource } from '../../workers/core/client/open-resources.ts';
import { fromJson } from '../../workers/core/json-text.ts';
import { Refusal, unsettle } from '../../workers/core/refusal.ts';
import { evidenceFor, fitExchanges } from '../../workers/core/reporters/evidence.ts';
import type { Recording } from '../../workers/core/scenarios/recording.ts';
import { requestOnRecord } from '../../workers/core/session/request.ts';
import { MINUTE_MS } from '../../workers/core/time.ts';
import { type AuditJob, sealPurpose } from '../../workers/runtime/audits.ts';
import type { Bindings } from '../../workers/runtime/bindings.ts';
import { logError } from '../../workers/runtime/log.ts';
import { unseal } from '../../workers/runtime/seal.ts';
import { sessionObject } from '../../workers/runtime/sessions.ts';
import { createVisitor } from '../../workers/runtime/visitor.ts';
import { unreported } from './unreported.ts';

const MAX_STARTS = 3;
/** An alarm may run for 15 minutes. */
const TIME_LIMIT_MS = 10 * MINUTE_MS;
/** Characters of body that go to a session in one call, which may carry 32 MiB. */
const TIMELINE_BUDGET = 8 * 1024 * 1024;

const RESTARTED = 'Cartwright was restarted, so the audit began again.';
const NO_SECOND_ORDER = 'The first attempt may have placed an order, so this one did not.';
const TOO_LONG = 'An audit may take 10 minutes. Try a lower `timeout_ms`.';

async function addToTimeline(
  env: Bindings,
  job: AuditJob,
  input: AuditInput,
  report: AuditReport,
  recording: Recording,
): Promise<string | undefined> {
  if (!input.session_id) return undefined;
  const { merchant, target } = requestOnRecord(input);
  const { verdict, ok, failure, grade, started_at: at, duration_ms } = report;
  const exchanges = fitExchanges(recording.exchanges, TIMELINE_BUDGET);
  const event = {
    type: 'audit',
    at,
    merchant,
    target,
    duration_ms,
    exchanges,
    audit_id: job.id,
    verdict,
    ok,
    failure,
    grade,
  } as const;
  try {
    unsettle(await sessionObject(env, input.session_id).append(job.caller, event));
    return undefined;
  } catch (error) {
    if (!(error instanceof Refusal)) logError('audit_timeline_failed', error, { audit_id: job.id });
    return "The exchanges could not be added to the session. They are in the audit's recording.";
  }
}

/** Runs a job to its end. It never throws: what goes wrong on our side is a `failed` audit. */
export async function perform(
  env: Bindings,
  job: AuditJob,
  left_open: OpenResource[],
  signal: AbortSignal,
  onProgress: OnProgress,
): Promise<{ reply: AuditReply; recording?: Recording }> {
  const failed = (note: string): { reply: AuditReply } => ({ reply: unreported(job, 'failed', note) });
  if (job.starts > MAX_STARTS) return failed(`The audit was interrupted ${MAX_STARTS} times, and was given up.`);
  try {
    const text = await unseal(env, sealPurpose(job.id), job.sealedInput ?? '');
    if (text === undefined) return failed("The request can no longer be read, since Cartwright's secret has changed.");
    const asked: AuditInput = fromJson(text);
    const isRestart = job.starts > 1;
    const input = isRestart ? { ...asked, allow_purchase: false, left_open } : asked;
    const visitor = {
      ...createVisitor(env, job.caller, job.id),
      signal: AbortSignal.any([signal, AbortSignal.timeout(TIME_LIMIT_MS)]),
    };
    const { report, recording } = await audit(input, visitor, onProgress);
    const notes = [
      report.note,
      recording.interrupted && !signal.aborted && TOO_LONG,
      isRestart && RESTARTED,
      isRestart && asked.allow_purchase && NO_SECOND_ORDER,
      await addToTimeline(env, job, input, report, recording),
    ];
    const note = notes.filter(Boolean).join(' ') || null;
    const exchanges = evidenceFor(report, recording.exchanges);
    return { reply: { id: job.id, status: 'finished', ...report, exchanges, note }, recording };
  } catch (error) {
    if (error instanceof Refusal) return failed(error.message);
    logError('audit_failed', error, { audit_id: job.id });
    return failed(`Cartwright itself failed. Its log has the cause, under ${job.id}.`);
  }
}
