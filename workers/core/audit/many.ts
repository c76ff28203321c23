import pLimit from 'p-limit';
import type { AuditReport, Verdict } from '../../contract/audits.ts';

const STORES_AT_ONCE = 25;

export function worstVerdict(verdicts: readonly Verdict[]): Verdict {
  return (['fail', 'inconclusive'] as const).find((verdict) => verdicts.includes(verdict)) ?? 'pass';
}

/** Audits stores side by side, and ranks them: the best first, and those with no grade last. */
export async function auditEach<Store, Audited extends { report: AuditReport }>(
  stores: readonly Store[],
  auditOne: (store: Store) => Promise<Audited>,
): Promise<Audited[]> {
  const audited = await pLimit(STORES_AT_ONCE).map(stores, auditOne);
  return audited.sort((one, other) => (other.report.score ?? -1) - (one.report.score ?? -1));
}
