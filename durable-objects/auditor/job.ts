import type { AuditReply } from '../../workers/contract/audit-routes.ts';
import type { Caller } from '../../workers/runtime/caller.ts';

/** An audit that was asked for. */
export interface Job {
  id: string;
  caller: Caller;
  domain: string;
  askedAt: string;
  /** The request, which may hold headers and a payment credential. Dropped once the audit has ended. */
  sealedInput: string | null;
  /** How often the audit has been begun. More than once means that the object was restarted under it. */
  starts: number;
}

export function sealPurpose(id: string): string {
  return `audit ${id}`;
}

/** The reply for an audit that has no report. */
export function unreported(
  { id, domain, askedAt }: Job,
  status: AuditReply['status'],
  note: string | null = null,
): AuditReply {
  return {
    id,
    status,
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
