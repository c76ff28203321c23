import type { AuditReport } from '../../contract/audits.ts';
import type { Recording } from '../checks/recording.ts';
import type { Visitor } from '../inspect/visitor.ts';
import { type AuditRequest, gather, type OnProgress } from './gather.ts';
import { judge } from './judge.ts';
import { checkRuleIds } from './rules.ts';

/** Audits a store. The recording holds the exchanges that the findings point to. */
export async function audit(
  input: AuditRequest,
  visitor: Visitor,
  onProgress?: OnProgress,
): Promise<{ report: AuditReport; recording: Recording }> {
  checkRuleIds(input.disabled_rules);
  const recording = await gather(input, visitor, onProgress);
  return { report: judge(recording, { disabledRules: input.disabled_rules }), recording };
}
