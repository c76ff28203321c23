import type { CheckReport } from '../contract/monitors.ts';
import { toJson } from '../core/json-text.ts';
import { limits } from '../core/limits.ts';
import { fitExchanges } from '../core/reporters/evidence.ts';
import { byteLength } from '../core/text.ts';
import { sha256 } from '../runtime/ids.ts';
import type { CheckResult } from './probe.ts';
import type { Snapshot } from './snapshot.ts';

const MAX_FINDINGS = 100;
const BODY_BUDGET = 128 * 1024;

interface Reported {
  /** Of the check that holds the report. Absent when there is nothing to report. */
  pointer?: Snapshot['report'];
  /** Null when an earlier check holds it. */
  report: CheckReport | null;
}

/** Checks in a row that find the same share the report of the day's first, so that a long outage takes little room. */
export async function reportOn(
  { failure, note, reason, grade, findings, exchanges }: CheckResult,
  check: { domain: string; seq: number; checkedAt: string },
  last: Snapshot['report'],
): Promise<Reported> {
  if (!failure && !note && !reason) return { report: null };
  const rules = findings.map(({ rule }) => rule);
  const key = await sha256(toJson([check.checkedAt.slice(0, 10), failure?.message, note, grade, rules]));
  if (key === last?.key) return { pointer: last, report: null };
  const whole: CheckReport = {
    domain: check.domain,
    checked_at: check.checkedAt,
    ok: !failure,
    failure,
    note,
    grade: failure ? null : grade,
    findings: findings.slice(0, MAX_FINDINGS),
    exchanges: fitExchanges(exchanges, BODY_BUDGET),
  };
  const smaller = [whole, { ...whole, exchanges: [] }, { ...whole, exchanges: [], findings: [] }];
  const report = smaller.find((each) => byteLength(toJson(each)) <= limits.resultBytes);
  return report ? { pointer: { seq: check.seq, key }, report } : { report: null };
}
