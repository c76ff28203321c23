import type { AuditReply } from '../../workers/contract/audit-routes.ts';
import type { AuditJob } from '../../workers/runtime/audits.ts';

/** The reply for an audit that has no report. */
export function unreported(
  { id, domain, askedAt }: AuditJob,
  status: AuditReply['status'],
  note: string | null = null,
): AuditReply {
  return {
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
    passed: [],
    not_checked: [],
    disabled_rules: [],
    cost: { tokens: 0, method: '', tools: [] },
    left_behind: [],
    requests: 0,
    started_at: askedAt,
    duration_ms: 0,
    exchanges: [],
    note,
  };
}
